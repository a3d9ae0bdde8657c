"""Short ways to take records through screening."""

from screening import settling, voting
from screening.models import Case, Plan
from screening.protocol import edit_plan
from screening.rules import Ballot, Choice, Stage
from tests.consensus.play import member
from tests.references.imports import add_search, fictional

ABSTRACTS, FULL_TEXTS = Stage


def cases_at(cast, stage=ABSTRACTS):
    return list(Case.objects.at(cast.review, stage).order_by("record"))


def add_cases(cast, count, start=0):
    """Imports this many fictional records, and gives their cases."""
    search = add_search(cast, [fictional(number) for number in range(start, start + count)])
    return [each for each in cases_at(cast) if each.record.search_id == search.pk]


def ballot(cast, choice):
    """A choice's code or, for an excluded full text, its reason's place in the list, from 1."""
    if isinstance(choice, int):
        return Ballot(Choice.EXCLUDE, cast.review.reasons.current()[choice - 1].pk)
    return Ballot(Choice(choice))


def vote(cast, case, by, choice, note=""):
    counts = voting.vote(cast.review, case.pk, ballot(cast, choice), by=by, note=note)
    case.refresh_from_db()
    return counts


def both_vote(cast, case, ann, bob=None):
    vote(cast, case, cast.ann, ann)
    vote(cast, case, cast.bob, bob or ann)
    return case


def full_text_of(cast, case):
    """Ann and Bob include its abstract."""
    return both_vote(cast, case, "include").record.cases.get(plan__stage=FULL_TEXTS)


def _as(cast, case, user):
    case.refresh_from_db()
    by = member(cast.review, user)
    return {"by": by, "revision": settling.Standing(case, by).revision}


def decide(cast, case, by, choice, text="", **options):
    settling.decide(case.pk, ballot(cast, choice), text=text, **_as(cast, case, by), **options)
    case.refresh_from_db()


def refer(cast, case, by, text="We cannot tell"):
    settling.refer(case.pk, text=text, **_as(cast, case, by))
    case.refresh_from_db()


def set_rules(cast, stage=ABSTRACTS, **wanted):
    plan = Plan.stored(cast.review, stage)
    edit_plan(plan, seen={name: getattr(plan, name) for name in wanted}, wanted=wanted, by=cast.lead, reason="A test")
    return plan
