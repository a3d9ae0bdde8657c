"""Each study's stage, and who is holding it up. Progress only: nothing here reads an answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from django.db.models import Q, QuerySet
from django.urls import reverse

from consensus.models import Assignment, Dispute, Round, Sheet
from consensus.modes import Mode
from consensus.outlining import People
from consensus.reconciling import signers
from consensus.relevance import kinds_in_use
from consensus.versions import instruments_of
from reviews.models import Member, Review
from studies.kinds import EvaluationKind
from studies.models import Evaluation, Study


class Stage(IntEnum):
    NOT_ASSIGNED = 0
    ASSIGNED = 1
    IN_PROGRESS = 2
    RECONCILING = 3
    AWAITING_SIGN_OFF = 4
    REFERRED = 5
    AGREED = 6
    NOT_NEEDED = 7  # Of one form, for a study whose outline has nothing that it asks about.

    @property
    def label(self) -> str:
        return self.name.replace("SIGN_OFF", "SIGN-OFF").replace("_", " ").capitalize()

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def tag(self) -> str:
        return "done" if self is Stage.AGREED else "accent" if Stage.IN_PROGRESS <= self < Stage.AGREED else "plain"


_STAGES = {
    Round.State.RECONCILING: Stage.RECONCILING,
    Round.State.SIGNING: Stage.AWAITING_SIGN_OFF,
    Round.State.REFERRED: Stage.REFERRED,
}


@dataclass(frozen=True)
class Task:
    """Something that one person has to do next."""

    slug: str
    study: Study
    member: Member | None  # None where someone is needed, and nobody is named.
    verb: str
    what: str
    view: str
    pk: int
    urgency: int  # What a colleague is waiting for comes before what has not been started.
    assignment_id: int | None = None  # None for work on the outline, which all of a study's forms share.

    @property
    def url(self) -> str:
        return reverse(f"consensus:{self.view}", args=[self.slug, self.pk])

    @property
    def is_stuck(self) -> bool:
        """Whether it takes a lead to move this on."""
        return self.member is None or bool(self.member.retired_at) or not self.member.can_work

    @property
    def vacancy(self) -> str:
        """The role that a task with no member waits for. Only imported data can lack even a reviewer."""
        return "reviewer" if self.view == "study" and self.assignment_id else "third reviewer"

    @property
    def remedy(self) -> str:
        return "Hand over" if self.member else f"Name a {self.vacancy}"

    @property
    def remedy_url(self) -> str:
        """Where a lead moves a stuck task on."""
        if self.member:
            return reverse("consensus:hand_over", args=[self.slug, self.member.user_id])
        if self.assignment_id:
            return reverse("consensus:reassign", args=[self.slug, self.assignment_id])
        return self.url

    @property
    def who(self) -> str:
        if self.member is None:
            return f"A {self.vacancy} (none is named)"
        return f"{self.member.user}{' (no longer a reviewer)' if self.is_stuck else ''}"


@dataclass
class FormProgress:
    title: str
    assignment: Assignment | None = None
    stage: Stage = Stage.NOT_ASSIGNED
    rounds: list[tuple[Round, list[Sheet]]] = field(default_factory=list)  # The open ones, with their sheets.
    tasks: list[Task] = field(default_factory=list)

    @property
    def steps(self) -> list[Stage]:
        """The stages on this form's way. One reviewer reconciles nothing, and most forms are never referred."""
        steps = {Stage.ASSIGNED, Stage.IN_PROGRESS, Stage.AGREED, self.stage}
        if self.assignment and Mode(self.assignment.mode).takes_two:
            steps |= {Stage.RECONCILING, Stage.AWAITING_SIGN_OFF}
        return sorted(steps)


@dataclass
class StudyProgress:
    study: Study
    forms: dict[str, FormProgress]
    is_outlined: bool
    outline_tasks: list[Task] = field(default_factory=list)

    @property
    def tasks(self) -> list[Task]:
        return self.outline_tasks + [task for form in self.forms.values() for task in form.tasks]

    @property
    def stage(self) -> Stage:
        stages = [form.stage for form in self.forms.values()]
        return min([*stages, Stage.RECONCILING] if self.outline_tasks else stages)

    @property
    def waiting_for(self) -> list[str]:
        return list(dict.fromkeys(task.who for task in self.tasks))

    @property
    def people(self) -> People:
        return People.among([form.assignment for form in self.forms.values() if form.assignment])

    @property
    def stages(self) -> set[Stage]:
        """Every stage at which the study has work. It is agreed only once all of it is."""
        return {form.stage for form in self.forms.values()} - {Stage.AGREED, Stage.NOT_NEEDED} | {self.stage}


def progress_of(review: Review, studies: Q | None = None) -> list[StudyProgress]:
    """The matching included studies, by label, in a fixed number of queries."""
    return _progress(review, review.studies.included().filter(studies or Q()))


def progress_of_study(study: Study) -> StudyProgress:
    """One study, included or not."""
    return _progress(study.review, study.review.studies.filter(pk=study.pk))[0]


def _progress(review: Review, chosen: QuerySet[Study]) -> list[StudyProgress]:
    members = {member.user_id: member for member in review.members.select_related("user")}
    kinds, outlined = kinds_in_use(review), defaultdict[int, set[EvaluationKind]](set)
    for pk, kind in Evaluation.objects.current().filter(study__in=chosen, kind__in=kinds).values_list("study", "kind"):
        outlined[pk].add(EvaluationKind(kind))
    forms = {key: each.form for key, each in instruments_of(review).items()}
    found = {
        study.pk: StudyProgress(
            study,
            {
                key: FormProgress(
                    form.title, stage=Stage.NOT_ASSIGNED if form.is_needed(outlined[study.pk]) else Stage.NOT_NEEDED
                )
                for key, form in forms.items()
            },
            bool(outlined[study.pk]) or not kinds,
        )
        for study in chosen
    }
    rounds = Round.objects.filter(assignment__study__in=chosen, state__in=[Round.State.ANSWERING, *Round.SETTLING])
    sheets, open_rounds = defaultdict(list), defaultdict(list)
    for sheet in Sheet.objects.standing().filter(round__in=rounds).defer("hints_seen"):
        sheets[sheet.round_id].append(sheet)
    for round_ in rounds.defer("covers", "carries").order_by("number"):
        open_rounds[round_.assignment_id].append((round_, sheets[round_.pk]))

    for assignment in Assignment.objects.filter(study__in=found, key__in=forms):
        study = found[assignment.study_id]
        form = study.forms[assignment.key]
        form.assignment = assignment
        if form.stage is Stage.NOT_NEEDED:
            continue
        form.rounds = open_rounds[assignment.pk]
        form.stage = min((_stage(*each) for each in form.rounds), default=Stage.AGREED)
        for round_, its_sheets in form.rounds if study.is_outlined or not forms[assignment.key].kinds else []:
            for user, verb, view, pk, urgency in _steps(review, assignment, round_, its_sheets):
                what = form.title + (" correction" if round_.is_correction else "")
                member = members.get(user or 0)
                form.tasks.append(Task(review.slug, study.study, member, verb, what, view, pk, urgency, assignment.pk))

    outlining = ("List", "the index tests") if kinds == {EvaluationKind.ACCURACY} else ("Outline", "the study")
    disputes = defaultdict(list)
    unsettled = Dispute.objects.filter(evaluation__study__in=found, state__in=Dispute.UNSETTLED)
    for dispute in unsettled.filter(evaluation__kind__in=kinds).select_related("evaluation"):
        disputes[dispute.evaluation.study_id].append(dispute)
    for pk, study in found.items():
        awaiting = [form.assignment for key, form in study.forms.items() if form.assignment and forms[key].kinds]
        steps = [] if study.is_outlined else [(user, *outlining, 1) for user in People.among(awaiting).reviewers]
        for dispute in disputes[pk]:
            steps += [(user, "Settle", "a change to the outline", 3) for user in study.people.deciders(dispute) or [0]]
        for user, verb, what, urgency in dict.fromkeys(steps):
            study.outline_tasks.append(
                Task(review.slug, study.study, members.get(user), verb, what, "study", pk, urgency)
            )
    return list(found.values())


def _stage(round_: Round, sheets: list[Sheet]) -> Stage:
    if round_.state in Round.SETTLING:
        return _STAGES[Round.State(round_.state)]
    is_started = round_.number > 1 or any(sheet.saved_at or sheet.submitted_at for sheet in sheets)
    return Stage.IN_PROGRESS if is_started else Stage.ASSIGNED


def _steps(
    review: Review, assignment: Assignment, round_: Round, sheets: list[Sheet]
) -> Iterator[tuple[int | None, str, str, int, int]]:
    if round_.state == Round.State.ANSWERING:
        if not sheets:
            yield None, assignment.instrument.verb, "study", assignment.study_id, 1
        is_awaited = any(sheet.submitted_at for sheet in sheets)
        for sheet in sheets:
            if not sheet.submitted_at and (is_awaited or sheet.kind != Sheet.Kind.CHECK):
                verbs = {Sheet.Kind.CHECK.value: "Check", Sheet.Kind.PROPOSAL.value: "Finish"}
                verb = verbs.get(sheet.kind) or ("Continue" if sheet.saved_at else assignment.instrument.verb)
                yield sheet.author_id, verb, "sheet", sheet.pk, 2 if sheet.saved_at else 1
    if round_.state == Round.State.RECONCILING:
        for user in round_.pair_ids or [sheets[-1].author_id or 0]:
            yield user, "Reconcile", "reconcile", round_.pk, 3
    if round_.state == Round.State.SIGNING:
        for user in signers(round_, needs_sign_off=review.needs_sign_off):
            yield user, "Confirm" if round_.is_correction else "Sign off", "reconcile", round_.pk, 4
    if round_.with_third:
        yield round_.third_id, "Decide", "reconcile", round_.pk, 4


def sheet_progress(sheet: Sheet) -> str:
    """All that anyone but its author may know of a blind sheet."""
    return "Submitted" if sheet.submitted_at else "In progress" if sheet.saved_at else "Not started"


def tasks_for(member: Member, studies: list[StudyProgress]) -> list[Task]:
    """This person's next steps, the most pressing first."""
    tasks = [task for study in studies for task in study.tasks if task.member == member]
    return sorted(tasks, key=lambda task: -task.urgency)
