"""Reopening a few agreed answers."""

from django.db import transaction
from django.utils import timezone

from consensus.layering import agreed_layers
from consensus.locking import lock
from consensus.models import Assignment, Round, Sheet
from consensus.rounds import agreed_within, cancel, cover_outline, note, open_round, outline_of
from consensus.scope import Scope
from consensus.storage import write
from consensus.versions import current_version
from reviews.models import Member
from reviews.refusal import Refused


def can_correct(assignment: Assignment, member: Member) -> bool:
    is_involved = member.user_id in (*assignment.pair_ids, assignment.third_id)
    return member.is_lead or (member.can_work and is_involved)


@transaction.atomic
def reopen(assignment: Assignment, *, by: Member, items: Scope, reason: str) -> Sheet:
    """Give this person a copy of these agreed answers to correct. It joins a correction that they are drafting."""
    lock(assignment.study, assignment)
    if not can_correct(assignment, by):
        raise Refused("Only a lead, or one of this study's reviewers, can propose a correction.")
    form = current_version(assignment.study.review, assignment.key).form
    agreed = agreed_layers(assignment, form).scope & Scope.everything(form, outline_of(assignment.study))
    if not items or items - agreed:
        raise Refused("Choose the agreed answers that you want to correct.")
    wanted = items.with_dependants(form) & agreed

    drafts = Sheet.objects.standing().filter(round__assignment=assignment, kind=Sheet.Kind.PROPOSAL, submitted_at=None)
    proposal = drafts.filter(author=by.user).first()
    for other in assignment.rounds.filter(state__in=Round.OPEN):
        if not (proposal and proposal.round_id == other.pk) and wanted & (other.scope | other.scope.tables(form)):
            raise Refused("Some of these answers are open in another round. That must be agreed or cancelled first.")
    if proposal is None:
        if not reason:
            raise Refused("Give a reason for the correction.")
        round_ = open_round(assignment, Scope(), is_correction=True, exposed=True)
        round_.sheets.create(kind=Sheet.Kind.BASELINE, submitted_at=timezone.now(), revealed_at=timezone.now())
        proposal = round_.sheets.create(kind=Sheet.Kind.PROPOSAL, author=by.user)

    round_ = proposal.round
    answers = agreed_within(assignment, form, wanted - round_.scope)
    for sheet in round_.sheets.all():
        write(sheet, answers, by=None)
    round_.covers = (round_.scope | wanted).to_json()
    round_.reason = "\n".join(dict.fromkeys(filter(None, [round_.reason, reason])))
    round_.save()
    note(assignment, by.user, "reopened part of {}", reason=reason)
    return proposal


def can_cancel(round_: Round, member: Member) -> bool:
    if not round_.is_correction or round_.state not in Round.OPEN:
        return False
    return member.is_lead or round_.sheets.filter(author=member.user_id).exists()


@transaction.atomic
def cancel_correction(round_: Round, *, by: Member) -> None:
    lock(round_.assignment.study, round_)
    if not can_cancel(round_, by):
        raise Refused("Only an open correction can be cancelled, by the person who proposed it or by a lead.")
    if round_.decisions.filter(as_third=True).exclude(by=by.user).exists() and not by.is_lead:
        raise Refused("The third reviewer has decided part of this correction, so only a lead can cancel it.")
    cancel(round_)
    note(round_.assignment, by.user, "cancelled a correction to {}")
    cover_outline(round_.assignment)
