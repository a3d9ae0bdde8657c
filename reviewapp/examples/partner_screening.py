"""The practice partners' screening. Their votes are prepared, and never depend on anyone else's."""

from django.db import transaction
from django.db.models import Q

from reviewapp.examples.practice_records import prepared
from reviewapp.examples.practice_studies import partner_name
from reviews.locking import lock
from reviews.models import Member, Review
from screening import settling
from screening.models import Case, Plan
from screening.progress import waiting_for
from screening.rules import Ballot, Choice, Stage
from screening.voting import may_take_seats, vote

# Keeps one click short, however many records somebody has imported.
MOST_RECORDS = 30


def screen_for_partners(review: Review) -> list[str]:
    """Settle what waits for them, then cast their votes. Returns a sentence about each kind of thing done."""
    partners = list(review.members.current().filter(user__is_fictional=True).select_related("user").order_by("pk"))
    done = []
    with transaction.atomic():
        lock(review)
        for member in partners:
            for case in waiting_for(member).select_related("record", "plan")[:MOST_RECORDS]:
                if verb := _settle(case, member):
                    done.append(f"{member.user} {verb} {case}.")
        for plan in (Plan.stored(review, stage) for stage in Stage):
            for member in partners:
                if count := _cast_votes(plan, member):
                    done.append(f"{member.user} voted on {count} of the {str(plan).lower()}.")
    return done


def _cast_votes(plan: Plan, member: Member) -> int:
    """Of the seats that anyone may take, the partners take one a record, and leave the other to a real person."""
    if not member.can_work:
        return 0
    theirs = Q(reviewer=member.user)
    if may_take_seats(plan, member.user):
        theirs |= Q(reviewer=None) & ~Q(case__in=plan.seats.filter(reviewer__is_fictional=True).values("case"))
    seats = plan.seats.filter(theirs, voted_at=None)
    cases = plan.cases.filter(pk__in=seats.values("case"), is_active=True).select_related("record").order_by("pk")
    count = 0
    for case in cases[:MOST_RECORDS]:
        ballot, note = _opinion(case, member)
        count += vote(member.review, case.pk, ballot, by=member.user, note=note)
    return count


def _opinion(case: Case, member: Member) -> tuple[Ballot, str]:
    data = prepared(case.record.title)
    if data is None:
        return Ballot(Choice.INCLUDE), "I include any record that is not part of the practice."
    if case.plan.stage == Stage.ABSTRACTS:
        votes = {partner_name(role): each for role, each in data.votes.items()}
        choice, note = votes.get(member.user.name) or next(iter(votes.values()))
        return Ballot(choice), note
    if not data.full_text:
        return Ballot(Choice.INCLUDE), ""
    reasons = member.review.reasons.current()
    reason = reasons.filter(label=data.full_text).first() or reasons[0]
    return Ballot(Choice.EXCLUDE, reason.pk), ""


def _settle(case: Case, member: Member) -> str:
    """A conflict that a real person shares is left to them."""
    standing = settling.Standing(case, member)
    own = _opinion(case, member)[0].as_outcome
    if standing.role == "third":
        ballot, text, verb = own, "I read it against the criteria.", "decided"
    elif (proposal := standing.proposal) and proposal.ballot:
        ballot, text, verb = proposal.ballot, "", "signed off"
    elif all(each.reviewer and each.reviewer.is_fictional for each in standing.votes):
        ballot, text, verb = own, "I have read it again.", "proposed an outcome for"
    else:
        return ""
    settling.decide(case.pk, ballot, by=member, revision=standing.revision, text=text)
    return verb
