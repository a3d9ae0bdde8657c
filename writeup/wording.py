"""Agreed answers, in the words of a table's cell."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from consensus.agreed_types import AgreedPart
from consensus.definition import Form, Kind
from consensus.values import BLANK, Cells, Source, State, display, plain
from exports.table import Note, Plain
from extraction.charms import DEVELOPMENT
from extraction.facts import USUAL_LEVEL, Facts, Performance, Sample, Term, text
from writeup.naming import Named

NOT_APPLICABLE = State.NOT_APPLICABLE.label
REOPENED = "under correction"


def joined(parts: Iterable[object], between: str = ", ") -> str:
    """Skips what is empty, but not a zero."""
    return between.join(f"{each:f}" if isinstance(each, Decimal) else str(each) for each in parts if is_filled(each))


def is_filled(value: object) -> bool:
    return value is not None and value != ""


def qualified(name: Plain, *details: Plain) -> str:
    inside = joined(details)
    return joined([name, f"({inside})" if is_filled(name) and inside else inside], " ")


class Marks:
    """The marks that one table has used. They are words beside the value, so that CSV keeps them too."""

    def __init__(self) -> None:
        self.places: dict[tuple[str, str, str], dict[str, None]] = {}

    def add(self, mark: str, what: str, where: str, reason: str = "") -> str:
        self.places.setdefault((mark, what, reason), {})[where] = None
        return mark

    def notes(self) -> Iterator[Note]:
        if any(mark == REOPENED for mark, _, _ in self.places):
            yield Note("Where a value is under correction, the last agreed one is shown.")
        for (mark, what, reason), places in self.places.items():
            if reason:
                yield Note(f"{mark.capitalize()}. {what} in {'; '.join(places)}: {reason}")


class Words:
    """One form's answers. Every method gives empty text where nobody answered, or where the form does not ask."""

    def __init__(self, name: str, part: AgreedPart, whole: AgreedPart, form: Form, marks: Marks) -> None:
        """`whole` is the answers about the study as a whole, and `name` says in a note whose these are."""
        self.name, self.part, self.whole, self.form, self.marks = name, part, whole, form, marks

    @cached_property
    def answers(self) -> Cells:
        return plain(self.whole.values) | plain(self.part.values)

    def words(self, key: str, cells: Cells | None = None) -> str:
        """Without marks. `cells` is a row of a repeating section, and otherwise the plain answers are read."""
        value = (self.answers if cells is None else cells).get(key)
        return display(self.form.items[key], value) if value and key in self.form.items else ""

    def marked(self, shown: str, cells: Cells, *keys: str) -> str:
        marks: dict[str, None] = {}
        for key in filter(self.form.items.__contains__, keys):
            value = cells.get(key, BLANK)
            if value.answered and value.source is not Source.REPORTED:
                label = self.form.items[key].label
                marks[self.marks.add(value.source.label.lower(), label, self.name, value.note)] = None
            if key in self.part.reopened or key in self.whole.reopened:
                marks[self.marks.add(REOPENED, "", "")] = None
        return f"{shown} [{', '.join(marks)}]" if shown and marks else shown

    def credited(self, shown: str, cells: Cells, *keys: str) -> str:
        """Marks words into which these details went, if the authors gave one and the words do not say so yet."""
        told = [key for key in keys if cells.get(key, BLANK).source is Source.AUTHORS]
        return shown if Source.AUTHORS.label.lower() in shown else self.marked(shown, cells, *told)

    def answer(self, key: str, cells: Cells | None = None) -> Plain:
        """A number stays one, unless it has a mark."""
        cells = self.answers if cells is None else cells
        words = self.words(key, cells)
        shown = self.marked(words, cells, key)
        if not words or shown != words or not cells[key].given or not self.form.items[key].kind.is_number:
            return shown
        return int(Decimal(words)) if self.form.items[key].kind is Kind.COUNT else Decimal(words)


class Wording(Words):
    """An evaluation's answers, with what CHARMS says of its samples, performance and predictors."""

    def __init__(self, named: Named, form: Form, marks: Marks) -> None:
        super().__init__(named.name, named.part, named.study.forms.get(form.key) or AgreedPart(), form, marks)
        self.named, self.kind = named, named.evaluation.kind
        self.facts = Facts(named.part.values)

    @cached_property
    def has_several_cohorts(self) -> bool:
        return len({each.cohort for each in self.facts.samples if each.cohort}) > 1

    def _interval(self, cells: Cells, prefix: str) -> str:
        lower, upper, level, se = (text(cells, f"{prefix}_{end}") for end in ("lower", "upper", "level", "se"))
        limits = f"{lower} to {upper}" if lower and upper else f"from {lower}" if lower else upper and f"up to {upper}"
        scale = f"{prefix}_ci_scale"
        other = self.words(scale, cells) if text(cells, scale) != text(cells, f"{prefix}_scale") else ""
        name = joined([f"{level or USUAL_LEVEL}% CI", other and f"of the {other}"], " ")
        return joined([limits and f"{name} {limits}", se and f"SE {se}"])

    def estimate(self, cells: Cells, key: str, prefix: str, *more: str) -> str:
        """The value as it was printed, with its interval."""
        shown = qualified(self.words(key, cells), self._interval(cells, prefix), *more)
        return self.marked(shown, cells, key, *(f"{prefix}_{end}" for end in ("lower", "upper", "level", "se")))

    def measure(self, row: Performance) -> str:
        cells = self.facts.part[row.row]
        name = row.name or self.words("measure", cells) or row.measure.label
        value = self.estimate(cells, "measure_value", "measure")
        shown = joined([name, value], " = " if row.estimate.value is not None else ": ")
        return self.credited(shown, cells, *(key for key in cells if key != "measure_detail"))

    def detail(self, row: Performance) -> str:
        return joined([self.answer("measure_detail", self.facts.part[row.row])])

    def circumstances(self, row: Performance, *, with_stage: bool) -> str:
        """What tells a result from the evaluation's others."""
        cells = self.facts.part[row.row]
        stage = self.words("measure_stage", cells) if with_stage else ""
        cohorts = {each.cohort for each in self.facts.samples if each.role == row.sample_role}
        return joined(
            [
                row.algorithm and f"{row.algorithm} (for comparison)",
                "Combined sample" if row.sample_role == "combined" else stage,
                "optimism-corrected" if text(cells, "measure_corrected") == "yes" else "",
                cohorts.pop() if self.has_several_cohorts and len(cohorts) == 1 else "",
                row.subgroup,
                row.horizon,
                row.threshold and f"threshold {row.threshold}",
            ]
        )

    def term_name(self, term: Term) -> str:
        name = joined([term.predictor, term.partner], " × ")
        return self.marked(name, self.facts.part[term.row], "predictor", "predictor_partner", "predictor_status")

    def term(self, term: Term) -> str:
        cells, name = self.facts.part[term.row], self.term_name(term)
        reference = text(cells, "predictor_reference")
        level = joined([term.level, reference and f"against {reference}"], " ")
        effect = ""
        if term.estimate.value is not None:
            p = text(cells, "effect_p")
            p = p and (f"P = {p}" if p[0].isdigit() or p[0] == "." else f"P {p}")
            effect = joined([self.words("effect_scale", cells), self.estimate(cells, "effect", "effect", p)], " ")
        shown = joined([qualified(joined([name, level]), text(cells, "predictor_unit")), effect], ": ")
        details = ("predictor_level", "predictor_reference", "predictor_unit", "effect_scale", "effect_p")
        return self.credited(shown, cells, *details)

    def samples(self, *keys: str) -> Plain:
        """One count of each sample, or one with another in brackets. The evaluation's main sample needs no name."""
        samples = self.facts.samples
        counts = [[self.answer(key, self.facts.part[each.row]) for key in keys] for each in samples]
        shown = [
            (each, first if not rest else qualified(first, *rest) if is_filled(first) else f"({joined(rest)})")
            for each, (first, *rest) in zip(samples, counts, strict=True)
            if any(map(is_filled, [first, *rest]))
        ]
        named = [(self._sample_name(each), count) for each, count in shown]
        if len(named) == 1 and not named[0][0]:
            return named[0][1]
        return joined((joined(each, ": ") for each in sorted(named, key=lambda each: bool(each[0]))), "; ")

    def _sample_name(self, sample: Sample) -> str:
        cohort = sample.cohort if self.has_several_cohorts else ""
        is_usual = sample.role == ("development" if self.kind == DEVELOPMENT else "external")
        if is_usual and not cohort and not sample.subgroup:
            return ""
        cells = self.facts.part[sample.row]
        name = joined([self.words("sample_role", cells), cohort, sample.subgroup])
        return self.credited(name, cells, "sample_role", "sample_cohort", "sample_subgroup")

    def epp(self) -> Plain:
        epp, override = self.facts.epp, self.answers.get("epp_override", BLANK)
        if self.facts.outcome_type == "continuous":
            return NOT_APPLICABLE
        if epp is None or override.given:
            return self.answer("epp_override")
        sample = self.facts.sample("development")
        counts = self.answers | (self.facts.part[sample.row] if sample else {})
        words = f"{epp.value:f}"
        shown = self.marked(words, counts, "candidate_parameters", "sample_events", "epp_override")
        return Decimal(words) if shown == words else shown
