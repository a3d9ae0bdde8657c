"""What the forms for an evaluation and a team showed, so that a stale tab cannot undo a change unnoticed."""

from collections.abc import Mapping

from consensus.models import Assignment
from reviews.edits import Conflict
from studies.models import Evaluation


def evaluation_as_shown(evaluation: Evaluation) -> dict[str, str]:
    model = evaluation.model
    texts = {"name": model.name, "source": model.outside_source, "cohort": evaluation.cohort}
    return texts | {"model": f"{model.name} (model {model.pk})"}  # Two models can share a name.


def team_as_shown(assignment: Assignment) -> dict[str, str]:
    team = assignment.team
    seats = {seat: str(getattr(team, seat) or "Nobody") for seat in ("first", "second", "third")}
    return seats | {"mode": str(team.mode.label), "start_again": f"Round {assignment.rounds.count()} has begun"}


def check_unchanged(seen: Mapping[str, str], present: Mapping[str, str]) -> None:
    """These fields depend on each other, so two people's changes are not merged."""
    if theirs := {name: value for name, value in present.items() if seen.get(name, value) != value}:
        raise Conflict(theirs)
