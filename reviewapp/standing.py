"""Where a review stands: how many studies are at each stage, and who is holding what."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from consensus.definition import Form
from consensus.progress import Stage, StudyProgress, Task
from consensus.versions import instruments_of
from notices.work import Work, work_of
from reviews.models import Member, Review


class Segment(NamedTuple):
    stage: Stage
    start: int
    size: int


@dataclass(frozen=True)
class Tally:
    counts: Counter[Stage]

    @classmethod
    def of(cls, stages: Iterable[Stage]) -> "Tally":
        return cls(Counter(stages))

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def agreed(self) -> int:
        return self.counts[Stage.AGREED]

    @property
    def segments(self) -> list[Segment]:
        """The parts of a bar that is `total` long, from the furthest stage to the earliest."""
        segments, start = [], 0
        for stage, size in sorted(self.counts.items(), reverse=True):
            segments.append(Segment(stage, start, size))
            start += size
        return segments


def form_tallies(review: Review, studies: list[StudyProgress]) -> list[tuple[Form, Tally]]:
    """Each form, over the studies that need it."""
    return [
        (each.form, Tally.of(stage for study in studies if (stage := study.forms[key].stage) is not Stage.NOT_NEEDED))
        for key, each in instruments_of(review).items()
    ]


def by_work(tasks: list[Task]) -> list[tuple[Work, list[Task]]]:
    return [(work, theirs) for work in Work if (theirs := [task for task in tasks if work_of(task) is work])]


class Load(NamedTuple):
    task: Task  # Any of theirs, to name the person by.
    counts: list[int]  # One for each kind of work.
    total: int


def loads(studies: list[StudyProgress]) -> list[Load]:
    """Everyone who holds a task: first those who cannot do theirs, then the busiest."""
    held = defaultdict(list)
    for study in studies:
        for task in study.tasks:
            held[task.member].append(task)
    found = []
    for tasks in held.values():
        counts = Counter(map(work_of, tasks))
        found.append(Load(tasks[0], [counts[work] for work in Work], len(tasks)))
    return sorted(found, key=lambda load: (not load.task.is_stuck, -load.total, load.task.who))


def awaited_by(member: Member, studies: list[StudyProgress]) -> list[Task]:
    """Other people's tasks on this person's forms and outlines, where this person has done their part."""
    awaited = []
    for study in studies:
        forms = [
            form for form in study.forms.values() if form.assignment and member.user_id in form.assignment.pair_ids
        ]
        for tasks in [study.outline_tasks, *(form.tasks for form in forms)] if forms else []:
            if all(task.member != member for task in tasks):
                awaited += tasks
    return awaited
