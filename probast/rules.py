"""What a reviewer is told while appraising: suggestions, derived ratings, and the reasons that are still owed."""

from collections.abc import Iterator, Mapping

from consensus.instrument import Problem, Remark
from consensus.values import BLANK, Part, RowId, Value, plain
from probast.definition import DOMAINS, OVERALL, Rating, rationale_of
from probast.ratings import OVERRIDES, overall, rating_of, signals, suggestion
from studies.kinds import EvaluationKind

CONSIDER_HIGH = (
    "If this model has no external validation, consider overriding to High, unless it was developed on a very large "
    "data set and internally validated."
)


def derive(part: Part, kind: EvaluationKind | None) -> Iterator[Remark]:
    if kind is None:
        return
    cells = plain(part)
    for domain in DOMAINS:
        if suggested := suggestion(domain, cells, kind):
            numbers = ", ".join(number for number, each in signals(domain, cells, kind).items() if each is suggested)
            evidence = {
                Rating.LOW: "every answer is Yes or Probably yes",
                Rating.HIGH: f"No or Probably no for {numbers}",
                Rating.UNCLEAR: f"No information for {numbers}",
            }
            text = f"The answers suggest {suggested.label}: {evidence[suggested]}."
            yield Remark(RowId(domain.key), f"{domain.key}_rob", text, suggested.value)
    # These point to no option: choosing one would be an override.
    for item in OVERRIDES:
        derived = overall(item, cells).derived
        text = f"From the domains: {derived.label}." if derived else "Derived once the domains are judged."
        yield Remark(RowId(OVERALL.key), item.key, text)
        if item.key == "overall_rob" and derived is Rating.LOW and kind is EvaluationKind.DEVELOPMENT:
            yield Remark(RowId(OVERALL.key), item.key, CONSIDER_HIGH)


def check(part: Part, kind: EvaluationKind | None) -> Iterator[Problem]:
    if kind is None:
        return
    cells = plain(part)
    for domain in DOMAINS:
        key = f"{domain.key}_rob"
        judged, suggested = rating_of(key, cells), suggestion(domain, cells, kind)
        if judged and suggested and judged is not suggested and not _is_explained(key, cells):
            message = f"The answers suggest {suggested.label}. Say why the risk of bias is {judged.label}."
            yield Problem(RowId(domain.key), rationale_of(key), message, excusable=False)
    for item in OVERRIDES:
        if rating_of(item.key, cells) and not _is_explained(item.key, cells):
            message = "Give a reason for the override, or clear it to use the derived rating."
            yield Problem(RowId(OVERALL.key), rationale_of(item.key), message, excusable=False)


def _is_explained(judgement: str, cells: Mapping[str, Value]) -> bool:
    return bool(cells.get(rationale_of(judgement), BLANK).text.strip())
