"""One index test's agreed 2×2 tables: those that an analysis can use, and why each other one is left out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from consensus.agreed_types import AgreedEvaluation, AgreedReview, AgreedStudy
from consensus.values import Source, plain
from extraction.accuracy import ACCURACY
from extraction.accuracy_facts import CELLS, TwoByTwo, two_by_twos
from probast.appraisal import Appraisal
from probast.definition import Rating
from probast.overall_risk import overall_risk
from probast.quadas2 import QUADAS2
from probast.ratings import rating_of
from studies.kinds import EvaluationKind
from studies.names import fold, tidy
from synthesis.accuracy.spec import AccuracySpec

CutoffKey = tuple[bool, Decimal, str]
FORMS = (ACCURACY.key, QUADAS2.key)
NOT_STATED = "not stated"
_COUNT_NAMES = ("true positives", "false positives", "false negatives", "true negatives")


class Domain(NamedTuple):
    key: str  # Of its judgement of risk of bias.
    code: str
    name: str


@dataclass(frozen=True, eq=False)
class Sample:
    """One study's evaluation of the test."""

    study: AgreedStudy
    evaluation: AgreedEvaluation
    label: str
    ratings: list[Rating | None]  # By domain.
    risk: Rating | None  # In the worst domain.
    is_rating_reopened: bool

    @property
    def key(self) -> str:
        return str(self.evaluation.id)


@dataclass(frozen=True, eq=False)
class Entry:
    sample: Sample
    table: TwoByTwo
    remarks: list[str]

    @property
    def key(self) -> str:
        return f"{self.sample.key}-{self.table.row.slot}"

    @property
    def cutoff(self) -> str:
        """As every output names it."""
        score = self.table.score
        return (tidy(self.table.cutoff) or NOT_STATED) if score is None else f"{score.normalize() + 0:f}"

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.sample.label, self.table.subgroup, f"cut-off {self.cutoff}"]))

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """TP, FP, FN and TN, of a table that is used."""
        table = self.table
        return table.tp or 0, table.fp or 0, table.fn or 0, table.tn or 0


class LeftOut(NamedTuple):
    label: str
    reason: str
    by_hand: str = ""  # The key to put back.


@dataclass
class Rows:
    test: str = ""  # Its name. Empty if no included study has it any more.
    domains: list[Domain] = field(default_factory=list)
    whole: list[Entry] = field(default_factory=list)
    parts: list[Entry] = field(default_factory=list)  # Of subgroups. They are never pooled with whole samples.
    left_out: list[LeftOut] = field(default_factory=list)

    @property
    def labels(self) -> dict[str, str]:
        """Of whatever can still be left out by hand."""
        entries = [*self.whole, *self.parts]
        samples = {each.sample.key: f"{each.sample.label}, every table" for each in entries}
        return samples | {each.key: each.label for each in entries}


def index_tests(data: AgreedReview) -> dict[int, str]:
    found = (each for study in data.studies for each in study.evaluations if each.kind is EvaluationKind.ACCURACY)
    return {each.model_id: each.model for each in found}


def rows_of_test(data: AgreedReview, spec: AccuracySpec) -> Rows:
    appraisal = Appraisal(data.forms[QUADAS2.key]) if QUADAS2.key in data.forms else None
    rows = Rows(index_tests(data).get(spec.test, ""), _domains(appraisal) if appraisal else [])
    by_hand = {each.row: each.reason for each in spec.exclusions}
    for sample in _samples(data, spec.test, rows.domains):
        entries = list(_entries(sample))
        if sample.key in by_hand:
            rows.left_out.append(LeftOut(f"{sample.label}, every table", _by_hand(by_hand[sample.key]), sample.key))
        elif reason := _against_sample(sample, entries, spec):
            rows.left_out.append(LeftOut(sample.label + ", every table" * bool(entries), reason))
        else:
            _sort(entries, by_hand, rows)
    listed = {each.by_hand for each in rows.left_out}
    rows.left_out += [
        LeftOut(each.label, f"{_by_hand(each.reason)} It would not be used now in any case.", each.row)
        for each in spec.exclusions
        if each.row not in listed
    ]
    return rows


def _domains(appraisal: Appraisal) -> list[Domain]:
    titles = [(item.key, appraisal.form.section_of[item.key].title) for item in appraisal.rated[appraisal.tool.bias]]
    return [Domain(key, f"D{place}", title.split(": ", 1)[-1]) for place, (key, title) in enumerate(titles, 1)]


def _samples(data: AgreedReview, test: int, domains: list[Domain]) -> Iterator[Sample]:
    for study in data.studies:
        own = [each for each in study.evaluations if each.model_id == test and each.kind is EvaluationKind.ACCURACY]
        for place, each in enumerate(own, 1):
            label = f"{study.label} ({each.cohort or f'sample {place}'})" if own[1:] else study.label
            cells = plain(each.forms[QUADAS2.key].values) if QUADAS2.key in each.forms else {}
            ratings = [rating_of(domain.key, cells) for domain in domains]
            risk = overall_risk(data, each)
            yield Sample(study, each, label, ratings, risk.rating if risk else None, bool(risk and risk.is_reopened))


def _entries(sample: Sample) -> Iterator[Entry]:
    if not (part := sample.evaluation.forms.get(ACCURACY.key)):
        return
    for table in two_by_twos(part.values):
        cells = part.values[table.row]
        sources = {cells[key].source for key in CELLS if key in cells}
        remarks = [each.label.lower() for each in Source if each in sources and each is not Source.REPORTED]
        remarks += ["disputed"] * sample.evaluation.disputed
        remarks += ["under correction"] * (not part.reopened.isdisjoint(cells))
        remarks += ["rating under correction"] * sample.is_rating_reopened
        yield Entry(sample, table, remarks)


def _by_hand(reason: str) -> str:
    return f"By hand: {reason}" + "." * (not reason.endswith((".", "?", "!")))


def _against_sample(sample: Sample, entries: list[Entry], spec: AccuracySpec) -> str:
    part = sample.evaluation.forms.get(ACCURACY.key)
    if not entries:
        return "No 2×2 table was extracted." if part and "tp" not in part.waiting else "Its tables are not agreed yet."
    if not spec.low_risk_only or sample.risk is Rating.LOW:
        return ""
    if sample.risk is None:
        return "Its risk of bias is not agreed yet."
    return f"{sample.risk.label} risk of bias in at least one domain."


def _against_table(table: TwoByTwo) -> str:
    if missing := [name for key, name in zip(CELLS, _COUNT_NAMES, strict=True) if getattr(table, key) is None]:
        return f"No count of {', '.join(missing)}."
    return "" if table.total else "All four counts are 0."


def _sort(entries: list[Entry], by_hand: dict[str, str], rows: Rows) -> None:
    """One sample's tables. Its people count once at each cut-off."""
    alike: defaultdict[tuple[str, CutoffKey], list[Entry]] = defaultdict(list)
    for each in entries:
        if each.key in by_hand:
            rows.left_out.append(LeftOut(each.label, _by_hand(by_hand[each.key]), each.key))
        elif reason := _against_table(each.table):
            rows.left_out.append(LeftOut(each.label, reason))
        else:
            alike[fold(each.table.subgroup), each.table.order].append(each)
    for (subgroup, _), twins in alike.items():
        if len({each.counts for each in twins}) > 1:
            reason = "This cut-off was entered more than once, with different counts. Correct the extraction."
        else:
            (rows.parts if subgroup else rows.whole).append(twins.pop(0))
            reason = "It repeats another table of this sample."
        rows.left_out += [LeftOut(each.label, reason) for each in twins]
