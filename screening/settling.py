"""Settling a conflict or correcting an outcome: by the pair, by the third reviewer, or by a lead."""

from dataclasses import dataclass
from functools import cached_property

from django.db import transaction

from reviews.models import Member, User
from reviews.refusal import Refused
from screening.blinding import visible_steps, visible_votes
from screening.models import Case, Seat, Step
from screening.outcomes import conclude
from screening.rules import Ballot
from screening.voting import add_step, add_step_once, check_ballot, locked_case


@dataclass
class Standing:
    """What one member may do about one case."""

    case: Case
    member: Member

    @cached_property
    def votes(self) -> list[Seat]:
        return list(visible_votes(None).filter(case=self.case).select_related("reviewer", "reason").order_by("pk"))

    @cached_property
    def steps(self) -> list[Step]:
        return list(visible_steps(self.member.user).filter(case=self.case).select_related("by", "reason"))

    @property
    def revision(self) -> int:
        """Changes with every step but a comment, so that a decision is about what its maker saw."""
        return max((each.pk for each in self.steps if each.kind not in (Step.Kind.COMMENT, Step.Kind.SPARE)), default=0)

    @property
    def proposal(self) -> Step | None:
        if self.case.state != Case.State.SIGNING:
            return None
        return [each for each in self.steps if each.kind == Step.Kind.PROPOSE][-1]

    @property
    def _can_act(self) -> bool:
        return self.member.can_work and self.case.is_active and self.case.state != Case.State.OPEN

    @property
    def is_voter(self) -> bool:
        return self._can_act and any(each.reviewer_id == self.member.user_id for each in self.votes)

    @cached_property
    def thirds(self) -> list[User]:
        """The one whom the plan names or, if that person voted or has left, everyone who did not vote."""
        voters = [each.reviewer_id for each in self.votes]
        free = [each for each in self.member.review.workers() if each.pk not in voters]
        return [each for each in free if each.pk == self.case.plan.third_id] or free

    @property
    def is_third(self) -> bool:
        return self._can_act and self.member.user in self.thirds

    @property
    def is_with_third(self) -> bool:
        """Where nobody is left to be one, it goes back to the others, so that it is no dead end."""
        return bool(self.thirds) and (self.case.state == Case.State.REFERRED or self.case.how == Case.How.THIRD)

    @property
    def role(self) -> str:
        """In which this member would decide it: "pair", "third", "lead", or none."""
        if self.is_with_third:
            return "third" if self.is_third else ""
        return "pair" if self.is_voter else "lead" if self._can_act and self.member.is_lead else ""

    @property
    def can_overrule(self) -> bool:
        return self._can_act and self.member.is_lead and not self.is_with_third


def _standing(member: Member, case_id: int, revision: int | None) -> Standing:
    standing = Standing(locked_case(member.review, case_id), member)
    if revision is not None and revision != standing.revision:
        raise Refused("Someone has just taken a step on this record. Look over it again.")
    return standing


@transaction.atomic
def decide(case_id: int, ballot: Ballot, *, by: Member, revision: int, text: str = "", as_lead: bool = False) -> None:
    """`as_lead` is for a lead in the pair whose partner cannot sign."""
    standing = _standing(by, case_id, revision)
    case, role = standing.case, "lead" if as_lead and standing.can_overrule else standing.role
    check_ballot(case.plan, ballot, case.plan.kind.outcomes)
    if not role:
        who = "the third reviewer" if standing.is_with_third else "those who voted on it, or a lead,"
        raise Refused(f"Only {who} can decide this record just now.")
    if role == "pair":
        _propose(standing, ballot, text)
    elif not text:
        raise Refused("Give the reason for your decision.")
    else:
        add_step(case, by.user, Step.Kind.DECIDE if role == "third" else Step.Kind.OVERRULE, ballot, text)
        conclude(case, ballot, Case.How.THIRD if role == "third" else Case.How.LEAD)


def _propose(standing: Standing, ballot: Ballot, text: str) -> None:
    """Both own the result. A partner who voted this way, or proposed it, has nothing more to sign."""
    case, user, proposal = standing.case, standing.member.user, standing.proposal
    partners = [each for each in standing.votes if each.reviewer != user]
    is_accepted = bool(proposal and proposal.by != user and proposal.ballot == ballot)
    if case.outcome and ballot == case.result and not is_accepted and case.state != Case.State.CONFLICT:
        add_step(case, user, Step.Kind.SETTLE, ballot, text)  # A correction is turned down, or withdrawn.
        conclude(case, ballot, case.how)
        return
    if case.outcome and case.state != Case.State.CONFLICT and not (text or is_accepted):
        raise Refused("Give the reason for correcting this.")
    is_conceded = not (case.outcome or proposal) and all(each.ballot.as_outcome == ballot for each in partners)
    if is_accepted or is_conceded or not partners or not (case.outcome or standing.member.review.needs_sign_off):
        add_step(case, user, Step.Kind.SETTLE, ballot, text)
        conclude(case, ballot, Case.How.DISCUSSED if partners else Case.How.SINGLE)
    else:
        add_step(case, user, Step.Kind.PROPOSE, ballot, text)
        conclude(case, case.result, case.how, Case.State.SIGNING)


@transaction.atomic
def refer(case_id: int, *, by: Member, revision: int, text: str) -> None:
    standing = _standing(by, case_id, revision)
    if not standing.is_voter or standing.case.state == Case.State.REFERRED:
        raise Refused("Only someone who voted on this record can refer it, and only once.")
    if not standing.thirds:
        raise Refused("Everyone in the team voted on this record, so there is no third reviewer. A lead can decide it.")
    if not text:
        raise Refused("Say why you are referring this.")
    add_step(standing.case, by.user, Step.Kind.REFER, text=text)
    conclude(standing.case, standing.case.result, standing.case.how, Case.State.REFERRED)


@transaction.atomic
def take_referral_back(case_id: int, *, by: Member, revision: int) -> None:
    standing = _standing(by, case_id, revision)
    case = standing.case
    if not standing.is_voter or case.state != Case.State.REFERRED:
        raise Refused("There is no referral for you to take back.")
    add_step(case, by.user, Step.Kind.TAKE_BACK)
    conclude(case, case.result, case.how, Case.State.SETTLED if case.outcome else Case.State.CONFLICT)


@transaction.atomic
def comment(case_id: int, *, by: Member, text: str) -> None:
    standing = _standing(by, case_id, None)
    if not (standing.case.is_revealed and text):
        raise Refused("Write a comment first." if not text else "A record is discussed only once everyone has voted.")
    add_step_once(standing.case, by.user, Step.Kind.COMMENT, text=text)
