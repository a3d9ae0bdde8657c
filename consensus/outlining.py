"""Changing the outline that a study's reviewers work from, and disputing it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from consensus.assigning import move_on
from consensus.locking import lock
from consensus.models import Assignment, Dispute, Round, Row
from consensus.relevance import assignments_in_use
from consensus.rounds import cover_outline
from reviews.history import record
from reviews.models import Member, User
from reviews.refusal import Refused
from studies import outline
from studies.kinds import EvaluationKind
from studies.models import Evaluation, PredictionModel, Study

_CHANGES = {
    Dispute.Change.RETIRE: outline.retire,
    Dispute.Change.RESTORE: outline.restore,
    Dispute.Change.RECLASSIFY: outline.reclassify,
}


@dataclass(frozen=True)
class People:
    """The ids of everyone on any of a study's forms."""

    reviewers: set[int]
    thirds: set[int]

    @classmethod
    def among(cls, assignments: Iterable[Assignment]) -> "People":
        reviewers = {pk for each in assignments for pk in each.pair_ids}
        return cls(reviewers, {each.third_id for each in assignments if each.third_id})

    def can_outline(self, member: Member) -> bool:
        return member.is_lead or (member.can_work and member.user_id in self.reviewers)

    def deciders(self, dispute: Dispute) -> set[int]:
        return (self.reviewers if dispute.state == Dispute.State.OPEN else self.thirds) - {dispute.raised_by_id}

    def outcomes(self, dispute: Dispute, member: Member) -> list[Dispute.State]:
        """What this person can do with an unsettled dispute."""
        state, me = Dispute.State, member.user_id
        is_open, deciders = dispute.state == state.OPEN, self.deciders(dispute)
        rules = (me in deciders and not is_open) or (member.is_lead and (is_open or not deciders))
        allowed = {
            state.ACCEPTED: rules or me in deciders,
            state.REJECTED: rules and me != dispute.raised_by_id,
            state.REFERRED: is_open and (me in deciders or me == dispute.raised_by_id),
            state.WITHDRAWN: me == dispute.raised_by_id,
        }
        return [outcome for outcome, can in allowed.items() if can and member.can_work]


def _open(study: Study, by: Member, *stale: Evaluation) -> People:
    lock(study, *stale)
    people = People.among(assignments_in_use(study))
    if not people.can_outline(by):
        raise Refused("Only a lead, or one of this study's reviewers, can change its outline.")
    return people


def _follow_outline(study: Study, by: User) -> None:
    for assignment in assignments_in_use(study):
        cover_outline(assignment)
        move_on(assignment, by=by)


def _make(change: Dispute.Change, evaluation: Evaluation, by: User, reason: str) -> None:
    _CHANGES[change](evaluation, by=by, reason=reason)
    if change != Dispute.Change.RETIRE:  # This can bring back decisions that were out of sight at the sign-off.
        for round_ in Round.objects.filter(assignment__study=evaluation.study, state__in=Round.SETTLING):
            if round_.scope[evaluation.pk]:
                round_.signed_by, round_.waived = None, False
                round_.save()
    _follow_outline(evaluation.study, by)


@transaction.atomic
def add_evaluations(
    study: Study,
    *,
    by: Member,
    models: Sequence[str | PredictionModel],
    kinds: Sequence[EvaluationKind],
    cohort: str = "",
    outside_source: str = "",
) -> list[Evaluation]:
    """Add each kind of evaluation for each model, which is one of the review's or the name of one of this study's."""
    _open(study, by)
    found = [outline.model_named(study, each, outside_source) if isinstance(each, str) else each for each in models]
    entries = [(model, kind, "" if kind == EvaluationKind.DEVELOPMENT else cohort) for model in found for kind in kinds]
    added = outline.add(study, entries, by=by.user)
    _follow_outline(study, by.user)
    return added


@transaction.atomic
def describe_evaluation(evaluation: Evaluation, *, by: Member, model: PredictionModel, name: str, cohort: str) -> None:
    _open(evaluation.study, by, evaluation)
    outline.describe(evaluation, by=by.user, model=model, name=name, cohort=cohort)


@transaction.atomic
def change_evaluation(evaluation: Evaluation, change: Dispute.Change, *, by: Member, reason: str) -> Dispute | None:
    """Make the change if it touches nobody else's work. Otherwise put it to the partner, and return that dispute."""
    study, me = evaluation.study, by.user
    people = _open(study, by, evaluation)
    if bool(evaluation.retired_at) != (change == Dispute.Change.RESTORE):
        raise Refused("The outline has changed since you opened this page, so nothing was done.")
    if change == Dispute.Change.RECLASSIFY and evaluation.kind == EvaluationKind.ACCURACY:
        raise Refused("An index test cannot be reclassified. Edit it, or remove it.")
    if evaluation.disputes.filter(state__in=Dispute.UNSETTLED).exists():
        raise Refused("This evaluation is already in dispute. Settle that first.")
    was_ruled = evaluation.disputes.filter(by_third=True).exists()
    is_untouched = not Row.objects.filter(evaluation=evaluation).exclude(sheet__author=me).exists()
    is_ours_alone = evaluation.added_by == me and is_untouched and not evaluation.disputes.exists()
    if not was_ruled and (is_ours_alone or not people.reviewers - {me.pk}):
        _make(change, evaluation, me, reason)
        return None
    if not reason:
        raise Refused("Someone else works from this evaluation too, so give them a reason.")
    state = Dispute.State.REFERRED if was_ruled else Dispute.State.OPEN
    dispute = evaluation.disputes.create(change=change, state=state, raised_by=me, reason=reason)
    record(study.review, me, f"disputed the outline of {study}", about=study, after=str(dispute), reason=reason)
    return dispute


@transaction.atomic
def settle_dispute(dispute: Dispute, outcome: Dispute.State, *, by: Member, reason: str = "") -> None:
    evaluation, study = dispute.evaluation, dispute.evaluation.study
    lock(study, dispute, evaluation)
    people = People.among(assignments_in_use(study))
    if dispute.state not in Dispute.UNSETTLED or outcome not in people.outcomes(dispute, by):
        raise Refused("That is not yours to do, or the dispute has moved on. Reload the page.")
    is_decider = by.user_id in people.deciders(dispute)
    partner_agrees = dispute.state == Dispute.State.OPEN and is_decider and outcome == Dispute.State.ACCEPTED
    if not (reason or partner_agrees or outcome == Dispute.State.WITHDRAWN):
        raise Refused("Give a reason.")
    dispute.by_third = dispute.state == Dispute.State.REFERRED and is_decider
    dispute.state, dispute.reply = outcome, reason
    dispute.save()
    text = f"{'withdrew' if outcome == Dispute.State.WITHDRAWN else outcome} a change to the outline of {study}"
    record(study.review, by.user, text, about=study, after=str(dispute), reason=reason)
    if outcome == Dispute.State.ACCEPTED:
        _make(Dispute.Change(dispute.change), evaluation, by.user, dispute.reason)
