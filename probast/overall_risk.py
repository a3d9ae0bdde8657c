"""One risk of bias for an evaluation, under whichever tool its review uses, to group or colour results by."""

from typing import NamedTuple

from consensus.agreed_types import AgreedEvaluation, AgreedReview
from consensus.values import plain
from probast.appraisal import appraisals_in
from probast.definition import Rating


class Risk(NamedTuple):
    rating: Rating | None  # None while it is not agreed or not complete, and where no performance was evaluated.
    label: str  # What the rating is, for a heading or a key.
    form: str  # The tool's key.
    is_reopened: bool  # A judgement behind it is under correction.


def overall_risk(data: AgreedReview, evaluation: AgreedEvaluation) -> Risk | None:
    """None if the review has no tool for this kind. Of two tools, the first that is agreed for it counts."""
    suited = [each for each in appraisals_in(data.forms) if evaluation.kind in each.form.kinds]
    if not suited:
        return None
    appraisal = next((each for each in suited if each.form.key in evaluation.forms), suited[0])
    tool, part = appraisal.tool, evaluation.forms.get(appraisal.form.key)
    found = appraisal.overall(tool.bias, evaluation.kind, plain(part.values)) if part else None
    label = "Overall risk of bias" if tool.has_overall else "Risk of bias in the worst domain"
    behind = [tool.bias.overall_key, *(item.key for item in appraisal.rated[tool.bias])]
    is_reopened = part is not None and not part.reopened.isdisjoint(behind)
    return Risk(found.rating if found else None, f"{label} ({appraisal.form.title})", tool.key, is_reopened)
