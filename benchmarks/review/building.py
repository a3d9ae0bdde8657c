"""A large fictional review, the same every time. Open work goes through the engine; finished work is stored in bulk."""

from dataclasses import dataclass
from itertools import count, cycle, islice

from django.db import connection, transaction
from django.utils import timezone
from msgspec.structs import replace

from benchmarks.review.answers import PREDICTORS, Inventor
from consensus.assigning import assign
from consensus.comparison import compare
from consensus.hints import hints_in_view
from consensus.instrument import INSTRUMENTS
from consensus.models import Answer, Assignment, Decision, Round, Row, Sheet
from consensus.modes import Mode, Team
from consensus.outlining import add_evaluations
from consensus.reconciling import decision_on
from consensus.rounds import frame_of, note, outline_of
from consensus.storage import VALUE_FIELDS
from consensus.submitting import submit
from consensus.topics import Action, Gap, Status
from consensus.values import Content, Settled, marked
from studies.kinds import OF_MODELS, EvaluationKind
from studies.models import Study
from studies.vocabulary import add_predictors
from tests.cast import Cast, make_cast

STUDIES = 200
NOT_BEGUN = 12
ALONE, VALIDATED = [EvaluationKind.DEVELOPMENT], list(OF_MODELS)
# Models in a study, and each one's evaluations. Ten such studies have 25 evaluations.
OUTLINES = [*[(1, ALONE)] * 3, *[(1, VALIDATED)] * 3, (2, ALONE), (2, VALIDATED), (4, ALONE), (3, VALIDATED)]


@dataclass(frozen=True)
class Shape:
    name: str
    models: int
    kinds: list[EvaluationKind]
    predictors: int
    differing: float


SHAPES = (Shape("typical", 1, VALIDATED, 20, 0.15), Shape("crowded", 14, ALONE, 50, 0.25))


@dataclass(frozen=True)
class OpenWork:
    """Two studies of one shape, with a sheet or a round for each form."""

    name: str
    sheets: dict[str, Sheet]  # Ann's: full, and not submitted.
    rounds: dict[str, Round]  # Being reconciled by Ann and Bob.


class Builder:
    def __init__(self, cast: Cast | None = None) -> None:
        self.cast = cast or make_cast()
        self._lead = self.cast.review.members.get(user=self.cast.lead)
        self._invent = Inventor(2021)
        self._numbers = count(1 + self.cast.review.studies.count())
        self._pair = Team(Mode.DUAL, self.cast.ann, self.cast.bob, self.cast.third)

    @transaction.atomic
    def add_studies(self, scale: int) -> None:
        cast = self.cast
        add_predictors(cast.review, PREDICTORS)
        others = Team(Mode.DUAL, cast.spare, cast.third, cast.lead)
        teams = cycle([*[self._pair, others] * 3, Team(Mode.SINGLE, cast.ann)])
        for models, kinds in islice(cycle(OUTLINES), STUDIES * scale):
            for assignment in self._assign(self._study(models, kinds), next(teams)):
                round_ = assignment.rounds.get()
                self._finish(round_, self._fill(round_, self._invent.randint(10, 48), differing=0.1))
        for _ in range(NOT_BEGUN * scale):
            self._assign(self._study(1, ALONE), self._pair)

    @transaction.atomic
    def add_open_work(self, shape: Shape) -> OpenWork:
        filling, reconciling = (
            {each.key: each.rounds.get() for each in self._assign(self._study(shape.models, shape.kinds), self._pair)}
            for _ in range(2)
        )
        for round_ in (*filling.values(), *reconciling.values()):
            self._fill(round_, shape.predictors, shape.differing)
        for round_ in reconciling.values():
            for sheet in round_.sheets.standing():
                submit(sheet, by=sheet.author)
        sheets = {key: round_.sheets.get(author=self.cast.ann) for key, round_ in filling.items()}
        return OpenWork(shape.name, sheets, reconciling)

    def _study(self, models: int, kinds: list[EvaluationKind]) -> Study:
        review, number, year = self.cast.review, next(self._numbers), self._invent.randint(1995, 2025)
        study = review.studies.create(label=f"Fictional{number} {year}")
        title, authors = self._invent.prose(8, 20), f"Fictional{number} A, Invented B, Imaginary C"
        study.reports.create(review=review, title=title, authors=authors, year=year, journal="Journal of Fiction")
        add_evaluations(study, by=self._lead, models=[f"Score {number}.{n + 1}" for n in range(models)], kinds=kinds)
        return study

    def _assign(self, study: Study, team: Team) -> list[Assignment]:
        return [assign(study, key, team, by=self.cast.lead) for key in ("charms", "probast")]

    def _fill(self, round_: Round, predictors: int, differing: float) -> list[Content]:
        form, invent = INSTRUMENTS[round_.assignment.key].form, self._invent
        outline = outline_of(round_.assignment.study)
        contents = [{each: invent.part(form, kind, predictors) for each, kind in outline.items()}]
        if round_.mode == Mode.DUAL:
            contents.append({each: invent.second_reading(form, part, differing) for each, part in contents[0].items()})
        for sheet, content in zip(round_.sheets.standing(), contents, strict=True):
            _store(sheet, content)
        round_.sheets.update(saved_at=timezone.now())
        return contents

    def _finish(self, round_: Round, contents: list[Content]) -> None:
        """Leaves what submitting and signing off would, with every difference settled the first reviewer's way."""
        now, frame, assignment = timezone.now(), frame_of(round_), round_.assignment
        agreed = marked(contents[0], Settled.SAME if round_.second else Settled.ALONE)
        if round_.second:
            decisions = []
            for topic in compare(frame, contents[0], contents[1], {}).topics.values():
                if topic.status is Status.OPEN:
                    action = Action.KEEP if topic.gap is Gap.ROW else Action.FIRST
                    decisions.append(decision_on(round_, topic, action, topic.first, by=round_.first))
                    cells = agreed[topic.evaluation][topic.row]
                    cells |= {key: replace(cells[key], settled=Settled.PAIR) for key in topic.first if key in cells}
            Decision.objects.bulk_create(decisions)
            round_.recorded_by, round_.signed_by = round_.first, round_.second
        seen = hints_in_view(None, assignment, frame.outline)
        round_.sheets.update(submitted_at=now, revealed_at=now, hints_seen=seen)
        _store(round_.sheets.create(kind=Sheet.Kind.AGREED, revealed_at=now, hints_seen=seen), agreed)
        round_.state, round_.agreed_at = Round.State.AGREED, now
        round_.save()
        for person in filter(None, [round_.first, round_.second]):
            note(assignment, person, "submitted {}")
        note(assignment, None, "marked {} as agreed")


def _store(sheet: Sheet, content: Content) -> None:
    """Plain SQL, since making 300,000 model instances would take longer than all the rest."""
    places = [(evaluation, row, cells) for evaluation, part in content.items() for row, cells in part.items()]
    rows = Row.objects.bulk_create(
        Row(sheet=sheet, evaluation_id=evaluation or None, section=row.section, slot=row.slot)
        for evaluation, row, _ in places
    )
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    columns = ("row_id", "item", "version", "author_id", "at", *VALUE_FIELDS)
    answers = [
        (row.pk, key, 1, sheet.author_id, now, *(str(getattr(value, name) or "") for name in VALUE_FIELDS))
        for row, (_, _, cells) in zip(rows, places, strict=True)
        for key, value in cells.items()
    ]
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {Answer._meta.db_table} ({', '.join(columns)}) VALUES ({marks})", answers)
