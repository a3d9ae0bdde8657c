"""Each person's order of reading, which the worker learns."""

from reviews.models import User
from screening.models import Plan


def ranked_cases(plan: Plan, person: User) -> list[int]:
    return plan.rankings.filter(reviewer=person).values_list("cases", flat=True).first() or []
