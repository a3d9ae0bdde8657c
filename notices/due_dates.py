"""The day by which each stage of a review should be done."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.utils import dateformat, timezone

from consensus import progress
from consensus.versions import instruments_of
from exports.text import counted
from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from screening.progress import StageProgress
from screening.rules import Stage


def stage_titles(review: Review) -> dict[str, str]:
    forms = {key: each.form.title for key, each in instruments_of(review).items()}
    return {each.value: each.label for each in Stage} | forms


def spelled(day: date | None) -> str:
    return dateformat.format(day, "j F Y") if day else ""


def due_days(review: Review) -> dict[str, date]:
    return dict(review.due_dates.values_list("stage", "day"))


@transaction.atomic
def set_due_dates(review: Review, days: Mapping[str, date | None], *, by: User) -> None:
    """None takes a date away. A stage that is not named keeps its own."""
    lock(review)
    stored, titles = due_days(review), stage_titles(review)
    for stage, day in days.items():
        if day == stored.get(stage):
            continue
        review.due_dates.filter(stage=stage).delete()
        if day:
            review.due_dates.create(stage=stage, day=day)
        text = f"{'set' if day else 'removed'} the due date for {titles[stage]}"
        record(review, by, text, before=spelled(stored.get(stage)), after=spelled(day))


@dataclass(frozen=True)
class Deadline:
    title: str
    day: date
    days_left: int
    is_met: bool

    @property
    def standing(self) -> str:
        if self.is_met:
            return "Done"
        days = counted(abs(self.days_left), "day")
        return f"In {days}" if self.days_left > 0 else f"{days} overdue" if self.days_left else "Today"


def deadlines(review: Review, studies: list[progress.StudyProgress], stages: list[StageProgress]) -> list[Deadline]:
    is_met = {each.plan.kind.value: 0 < each.total == each.settled for each in stages}
    for key in instruments_of(review):
        reached = [study.forms[key].stage for study in studies if key in study.forms]
        is_met[key] = bool(reached) and min(reached) >= progress.Stage.AGREED
    days, today = due_days(review), timezone.localdate()
    return [
        Deadline(title, days[key], (days[key] - today).days, is_met[key])
        for key, title in stage_titles(review).items()
        if key in days
    ]
