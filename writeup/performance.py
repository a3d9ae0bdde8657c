"""The table of final predictors and performance, with a row for each model in each study."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from consensus.agreed_types import AgreedReview
from consensus.values import BLANK
from exports.table import Cell, Note, Row, Table
from extraction.charms import CHARMS, DEVELOPMENT, VALIDATION
from extraction.facts import Performance
from extraction.measures import Aspect
from writeup.export import Export, Group
from writeup.grouping import Extracted, Unit, as_lines
from writeup.material import AGREED
from writeup.naming import KEY
from writeup.wording import NOT_APPLICABLE, Wording, joined

INTERNAL, EXTERNAL, OTHER = "Internal", "External", "Other performance statistics"
COLUMNS = list(product([INTERNAL, EXTERNAL], [Aspect.CALIBRATION, Aspect.DISCRIMINATION]))
Place = tuple[str, Aspect] | None  # None is among the other statistics.


def place_of(each: Wording, row: Performance) -> Place:
    """A result is never put under a kind of validation that the reviewers' answers do not support."""
    aspect = row.measure.aspect
    if row.algorithm or row.sample_role == "combined" or aspect not in (Aspect.CALIBRATION, Aspect.DISCRIMINATION):
        return None
    # For PROBAST 4.7 this test alone does not assess calibration, so the reviewers may have said that nothing does.
    if row.measure.code == "hosmer_lemeshow" and lack_of(each, aspect):
        return None
    if stage := row.stage or row.sample_role:
        return EXTERNAL if stage == "external" else INTERNAL, aspect
    return INTERNAL if each.kind == DEVELOPMENT else EXTERNAL, aspect


def lack_of(each: Wording, aspect: Aspect) -> str:
    """Not reported, or the like, where the reviewers said so."""
    key = f"{aspect}_reported"
    return "" if each.answers.get(key, BLANK).given else joined([each.answer(key)])


def results(each: Wording, rows: Iterable[Performance], *, with_stage: bool = True) -> str:
    """A line for the results that share their circumstances."""
    lines = defaultdict(list)
    for row in rows:
        lines[each.circumstances(row, with_stage=with_stage), each.detail(row)].append(each.measure(row))
    return "\n".join(
        joined([joined([where[:1].upper() + where[1:], "; ".join(measures)], ": "), detail], ". ")
        for (where, detail), measures in lines.items()
    )


def _tests(each: Wording, side: str) -> bool:
    """Whether it speaks for this side. A validation can have an internal sample too."""
    if (side == INTERNAL) == (each.kind == DEVELOPMENT):
        return True
    roles = {one.role for one in each.facts.samples} | {one.stage for one in each.facts.performance}
    return not roles.isdisjoint({"internal", "apparent"} if side == INTERNAL else {"external"})


def _cell(unit: Unit, side: str, aspect: Aspect) -> str:
    speakers = [each for each in unit.agreed if _tests(each, side)]
    usual = DEVELOPMENT if side == INTERNAL else VALIDATION
    pending = [each for each in unit.outlined if each.kind == usual and CHARMS.key not in each.forms]
    if not speakers and not pending:
        return NOT_APPLICABLE

    def read(each: Wording) -> str:
        rows = [row for row in each.facts.performance if place_of(each, row) == (side, aspect)]
        return results(each, rows, with_stage=side == INTERNAL) or lack_of(each, aspect)

    outlined = [*(each.named.evaluation for each in speakers), *pending]
    return as_lines(Unit(unit.study, outlined, speakers).answers(read))


def _other(each: Wording) -> str:
    rows = [row for row in each.facts.performance if place_of(each, row) is None]
    constants = [
        joined([label, each.answer(key)], " = ")
        for key, label in (("intercept", "Intercept"), ("baseline_survival", "Baseline survival"))
        if each.answers.get(key, BLANK).given
    ]
    if each.answers.get("baseline_survival", BLANK).given and (time := each.answer("baseline_survival_time")):
        constants[-1] += f" at {time}"
    return joined([results(each, rows), *constants, each.answer("other_performance")], "\n")


def _terms(unit: Unit) -> str:
    """The development's list, or else the first that a validation gives."""
    lists = ("\n".join(f"• {each.term(term)}" for term in each.facts.terms if term.final) for each in unit.agreed)
    return next(filter(None, lists), "")


def _count(each: Wording) -> str:
    count = joined([each.answer("final_predictors")])
    return f"{count}, not listed" if count and each.answers["final_predictors"].given else count


def table(data: AgreedReview) -> Table:
    extracted = Extracted(data)
    units = list(extracted.models())
    terms = [_terms(unit) for unit in units]
    developers = {unit.model.model_id: unit.study for unit in units if unit.has(DEVELOPMENT)}
    is_crowded = len({unit.study.id for unit in units}) < len(units)
    names_models = is_crowded or any(unit.model.model_id not in developers for unit in units)
    rows: list[Row] = []
    first_with: dict[tuple[int, str], str] = {}
    elsewhere = []
    for unit, predictors in zip(units, terms, strict=True):
        model, developer = unit.model.model, developers.get(unit.model.model_id, unit.study)
        if developer is not unit.study:
            elsewhere.append(f"{model} in {unit.study.label}")
            predictors = predictors or f"As for {developer.label}"
        elif predictors and (first := first_with.setdefault((unit.study.id, predictors), model)) != model:
            predictors = f"As for {first}"
        cells = [_cell(unit, *column) for column in COLUMNS]
        name = [unit.study.label, model] if names_models else [unit.study.label]
        rows.append([*name, predictors or as_lines(unit.answers(_count)), *cells, as_lines(unit.answers(_other))])
    head = [
        "Study",
        *(["Model"] if names_models else []),
        "Predictors in the final model",
        *(f"{side} validation: {aspect}" for side, aspect in COLUMNS),
        OTHER,
    ]
    notes = [Note(f"Validated in another study, so in a row of its own: {'; '.join(elsewhere)}.")] if elsewhere else []
    key = f"Apparent: in the data used for fitting. CI: confidence interval. {KEY}"
    title = f"Final predictors and predictive performance: {data.title}"
    return Table("performance", title, [list(map(Cell, head))], rows, key, notes + extracted.notes(), prose=True)


EXPORTS = [
    Export(
        name="performance",
        title="Predictors and performance",
        summary="Each model’s final predictors, calibration and discrimination, with a row for each model and study.",
        group=Group.STUDIES,
        table=lambda material: table(material[AGREED]),
        forms=[CHARMS.key],
        optional=[OTHER],
    )
]
