"""Which model is meant where a study validates one that it does not develop."""

from collections import defaultdict
from collections.abc import Iterator

from intake.likeness import bare, is_generic
from studies.kinds import EvaluationKind
from studies.models import Evaluation, PredictionModel

UNSTATED_SOURCE = "Not stated in the imported file"


def join_validations(unplaced: list[Evaluation], others: list[Evaluation]) -> Iterator[str]:
    """Points validations of one name at one model, and says what it did.

    Each of `unplaced` is new, and so far has an unsaved model that only its own study uses.
    """
    groups: dict[str, list[Evaluation]] = defaultdict(list)
    namesakes: dict[str, list[Evaluation]] = defaultdict(list)
    for each in unplaced:
        groups[bare(each.model.name)].append(each)
    for each in others:
        if each.kind != EvaluationKind.ACCURACY:
            namesakes[bare(each.model.name)].append(each)
    for name, group in groups.items():
        if namesakes[name] or len({each.study_id for each in group}) > 1:
            yield _join(group, namesakes[name])
    for found in namesakes.values():
        outside = any(each.model.outside_source == UNSTATED_SOURCE for each in found)
        for each in found if outside else ():
            if each.kind == EvaluationKind.DEVELOPMENT and each.pk is None:
                yield (
                    f"{each.study} develops “{each.model}”, and the review has an outside model of that name. "
                    "If they are one, change the model in the outlines of the studies that validate it."
                )


def _join(group: list[Evaluation], namesakes: list[Evaluation]) -> str:
    model = group[0].model
    said = f"“{model}” is validated in {_studies(group)}"
    developments = [each for each in namesakes if each.kind == EvaluationKind.DEVELOPMENT]
    outside = [each for each in namesakes if each.model.outside_source]
    candidates = {_identity(each.model): each.model for each in developments or outside or namesakes}
    if is_generic(model.name):
        doubt = "the name could be any study's"
    elif len(candidates) > 1:
        doubt = f"it is developed in {_studies(developments)}" if developments else "several models have that name"
    else:
        if developments:
            model, meant = developments[0].model, f"the model that {developments[0].study} develops"
        elif candidates:
            (model,), meant = candidates.values(), "the review's model of that name"
        else:
            model.outside_source, meant = UNSTATED_SOURCE, "one model from outside the review"
        for each in group:
            each.model = model
        return f"{said}, and is taken to be {meant}. If that is wrong, change the model in the study's outline."
    return (
        f"{said}, but {doubt}, so each study keeps a model of its own. "
        "To pool them, give the model a distinct name in the file, or choose it in each study's outline."
    )


def _identity(model: PredictionModel) -> tuple[bool, int]:
    return (True, model.pk) if model.pk else (False, id(model))


def _studies(evaluations: list[Evaluation]) -> str:
    labels = list(dict.fromkeys(each.study.label for each in evaluations))
    return ", ".join(labels[:20]) + (f" and {len(labels) - 20} more" if len(labels) > 20 else "")
