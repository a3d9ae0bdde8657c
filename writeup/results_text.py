"""A draft of the results section, from the PRISMA counts and the agreed answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from statistics import median

from consensus.agreed_types import AgreedReview
from exports.prose import Prose
from extraction.accuracy import ACCURACY
from extraction.charms import CHARMS
from extraction.facts import Facts
from extraction.findings import FINDINGS
from extraction.measures import Aspect
from probast.appraisal import appraisals_in
from screening.flow import ArmCounts, Flow
from studies.kinds import EvaluationKind
from writeup import bias_text
from writeup.analyses import results_passages
from writeup.c_statistics import MEASURES
from writeup.export import TEXTS, Export, Group
from writeup.material import AGREED, Material
from writeup.naming import Named, named_evaluations
from writeup.phrasing import are, counted, listed, paragraph, passages, studies
from writeup.predictors import CODEBOOK
from writeup.results_without_models import accuracy, findings
from writeup.selection import FLOW

_NOUNS = {EvaluationKind.DEVELOPMENT: "model development", EvaluationKind.VALIDATION: "external validation"}
_ROLES = {EvaluationKind.DEVELOPMENT: "development", EvaluationKind.VALIDATION: "external"}
_STAGES = {"apparent": "apparent performance", "internal": "internal validation", "external": "external validation"}
_MOST_NAMED = 10


def _arm(arm: ArmCounts, opening: str) -> Iterator[str]:
    if not arm.identified:
        return
    removed = listed(
        [
            counted(arm.duplicates, "duplicate") if arm.duplicates else "",
            f"{counted(arm.removed, 'record')} for other reasons" if arm.removed else "",
        ]
    )
    yield f"{opening} identified {counted(arm.identified, 'record')}."
    if arm.screened:
        start = f"After removing {removed}, we" if removed else "We"
        excluded = f"{arm.records_excluded:,}" if arm.records_excluded else "none"
        yield f"{start} screened {counted(arm.screened, 'record')} and excluded {excluded}."
    elif removed:
        yield f"We removed {removed}."
    if arm.sought:
        missing = f", of which {arm.not_retrieved:,} could not be retrieved" if arm.not_retrieved else ""
        assessed = f"{',' * bool(missing)} and assessed {arm.assessed:,} in full" if arm.assessed else ""
        yield f"We sought {counted(arm.sought, 'report')}{missing}{assessed}."
    if arm.excluded:
        reasons = "; ".join(f"{reason}, {count:,}" for reason, count in arm.reasons.most_common() if count)
        yield f"We excluded {counted(arm.excluded, 'report')} ({reasons})."
    states = [
        (arm.ongoing, "report", "of ongoing research"),
        (arm.awaiting, "report", "awaiting classification"),
        (arm.records_waiting, "record", "still to be screened"),
        (arm.reports_waiting, "report", "still to be assessed"),
        (arm.unlinked, "eligible report", "not yet linked to a study"),
    ]
    if rest := listed(f"{counted(count, noun)} {are(count)} {state}" for count, noun, state in states if count):
        yield f"At present, {rest}."


def _selection(flow: Flow) -> Iterator[str]:
    for arm, opening in zip(flow.arms, ["The searches", "Other methods"], strict=False):
        yield paragraph(_arm(arm, opening))
    sentences = []
    if flow.studies:
        reports = f", described in {counted(flow.reports, 'report')}" if flow.reports else ""
        sentences.append(f"We included {studies(flow.studies)}{reports}.")
    if added := flow.by_hand.included:
        sentences.append(f"We added {counted(added, 'report')} directly, without screening in Concord.")
    if flow.late_studies:
        sentences.append(f"We excluded {studies(flow.late_studies)} during data extraction.")
    if flow.typed:
        sentences.append("Counts for the stages done outside Concord were entered by hand.")
    yield paragraph(sentences) if flow.studies else paragraph(["No study has been included yet.", *sentences])


def _models(data: AgreedReview) -> Iterator[str]:
    outlined = [study for study in data.studies if any(each.kind in _NOUNS for each in study.evaluations)]
    evaluations = [each for study in outlined for each in study.evaluations if each.kind in _NOUNS]
    if evaluations:
        kinds, models = Counter(each.kind for each in evaluations), len({each.model_id for each in evaluations})
        parts = listed(counted(kinds[kind], noun) for kind, noun in _NOUNS.items())
        subject = "study" if len(outlined) == 1 else studies(len(outlined))
        if any(each.kind not in _NOUNS for study in data.studies for each in study.evaluations):
            subject += " of prediction models" if outlined[1:] else " of prediction"
        subject += "" if all(study.evaluations for study in data.studies) else " outlined so far"
        yield f"The {subject} reported on {counted(models, 'prediction model')}, with {parts}."
    if disputed := sum(each.disputed for each in evaluations):
        yield f"The inclusion or type of {counted(disputed, 'evaluation')} is still in dispute."


def _plain(number: Decimal) -> str:
    return f"{number.normalize():,f}"


def _spread(name: str, found: Iterable[int | Decimal | None], noun: str) -> str:
    values = sorted(Decimal(each) for each in found if each is not None)
    if not values:
        return ""
    basis = f"available for {counted(len(values), noun)}"
    if values[0] == values[-1]:
        return f"The {name} was {_plain(values[0])} ({basis})."
    return (
        f"The median {name} was {_plain(median(values))} (range {_plain(values[0])} to {_plain(values[-1])}; {basis})."
    )


def _sizes(kind: EvaluationKind, facts: Sequence[Facts]) -> Iterator[str]:
    samples, noun = [sample for each in facts if (sample := each.sample(_ROLES[kind]))], kind.value
    if facts:
        yield f"Data were extracted for {counted(len(facts), _NOUNS[kind])}."
    yield _spread("sample size", (each.participants for each in samples), noun)
    yield _spread("number of events", (each.events for each in samples), noun)
    if kind is EvaluationKind.DEVELOPMENT:
        ratios = (epp.value for each in facts if (epp := each.epp))
        yield _spread("number of events per candidate parameter (EPP)", ratios, noun)


def _discrimination(facts: Sequence[Facts]) -> Iterator[str]:
    """Of the models themselves: not of algorithms that were tried for comparison."""
    for stage, name in _STAGES.items():
        found = [values for each in facts if (values := _c_statistics(each, stage))]
        if values := [value for each in found for value in each]:
            low, high, basis = min(values), max(values), counted(len(found), "evaluation")
            extent = f"the C-statistic was {low:f}" if low == high else f"C-statistics ranged from {low:f} to {high:f}"
            yield f"For {name}, {extent} ({basis})."


def _c_statistics(facts: Facts, stage: str) -> list[Decimal]:
    """Subgroups count only where the whole sample has none. A combined sample is of no one kind of validation."""
    rows = [
        (row.subgroup, row.estimate.value)
        for row in facts.measures_of(Aspect.DISCRIMINATION)
        if row.measure.code in MEASURES and row.stage == stage and row.estimate.value is not None
        if row.sample_role != "combined"
    ]
    return [value for subgroup, value in rows if not subgroup] or [value for _, value in rows]


def _bias(data: AgreedReview) -> Iterator[tuple[str, Iterable[str]]]:
    appraisals = appraisals_in(data.forms)
    for appraisal in appraisals:
        form, nouns = appraisal.form, _NOUNS | {EvaluationKind.ACCURACY: "index test evaluation"}
        rated = named_evaluations(data, form.key)
        found = [bias_text.assessed(appraisal, kind, nouns[kind], rated) for kind in form.kinds]
        heading = appraisal.tool.subject.capitalize() + (f" ({form.title})" if appraisals[1:] else "")
        yield heading, map(paragraph, [*found, _unfinished(data, form.key, rated, "The assessment")])


def _unfinished(data: AgreedReview, form: str, named: Sequence[Named], work: str) -> Iterator[str]:
    if form in data.forms and (names := data.left_out(form)):
        which = "; ".join(names[:_MOST_NAMED]) + (
            f"; and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
        )
        yield f"{work} is not agreed yet, and so is not reported here, for {which}."
    if count := sum(bool(each.part.reopened) for each in named):
        yield f"Answers for {counted(count, 'evaluation')} are under correction; the last agreed ones were used."


def results_text(material: Material) -> Prose:
    data = material[AGREED]
    extracted = named_evaluations(data, CHARMS.key)
    facts = {kind: [Facts(each.part.values) for each in extracted if each.evaluation.kind is kind] for kind in _NOUNS}
    described = [
        _models(data),
        *(_sizes(kind, facts[kind]) for kind in _NOUNS),
        _unfinished(data, CHARMS.key, extracted, "Data extraction"),
    ]
    tests = named_evaluations(data, ACCURACY.key)
    associations = findings(data, material[CODEBOOK]) if FINDINGS.key in data.forms else iter(())
    found = passages(
        ("Results of the search", _selection(material[FLOW])),
        ("Included studies", map(paragraph, described)),
        ("Model performance", [paragraph(_discrimination([each for kind in facts.values() for each in kind]))]),
        ("Test accuracy", [*accuracy(data), paragraph(_unfinished(data, ACCURACY.key, tests, "Data extraction"))]),
        ("Predictor findings", map(paragraph, [associations, _unfinished(data, FINDINGS.key, [], "Data extraction")])),
        *_bias(data),
        *results_passages(material),
        ("Source of imported data", [data.source]),
    )
    return Prose(f"Results: {data.title}", found)


EXPORTS = [
    Export(
        name="results-text",
        title="Results paragraphs",
        summary="A draft of the results: the PRISMA counts, what the studies found, and the share at high risk.",
        group=Group.METHODS,
        formats=TEXTS,
        prose=results_text,
        shows_any_form=True,
    )
]
