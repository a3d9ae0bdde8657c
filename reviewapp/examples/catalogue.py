"""The example reviews, and giving a person their own copies."""

from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction
from django.urls import reverse

from reviewapp.examples import accuracy, practice, relapse
from reviews.models import Job, Review, Role, User


class Example(NamedTuple):
    key: str
    title: str
    summary: str
    add: Callable[[User], Review]


EXAMPLES = (
    Example(
        practice.EXAMPLE,
        "A practice review",
        "Screen a few invented records, fill in both forms for a short study, reconcile with a fictional partner, "
        "act as third reviewer, and pool validations. The forms take about ten minutes.",
        practice.add_practice_review,
    ),
    Example(
        relapse.EXAMPLE,
        "A finished review",
        "The 11 studies of a published Cochrane review of models for relapse of depression, with their risk-of-bias "
        "tables ready to download.",
        relapse.add_relapse_review,
    ),
    Example(
        accuracy.EXAMPLE,
        "A review of test accuracy",
        "Ten invented studies of a questionnaire, with agreed 2×2 tables pooled at each cut-off.",
        accuracy.add_accuracy_review,
    ),
)


def copies_of(lead: User) -> dict[str, Review]:
    """The example reviews that this person leads, by example."""
    members = lead.memberships.current().filter(role=Role.LEAD).exclude(review__example="").select_related("review")
    return {member.review.example: member.review for member in members}


def examples_missing(lead: User) -> list[Example]:
    copies = copies_of(lead)
    return [example for example in EXAMPLES if example.key not in copies]


def add_examples(lead: User) -> list[Review]:
    """Add those that this person lacks, and return them. Each has its own transaction, to keep the writes short."""
    added = []
    for example in EXAMPLES:
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=lead.pk)  # A second click waits, then finds the copy.
            if example in examples_missing(lead):
                added.append(example.add(lead))
    return added


def add_examples_job(job: Job) -> str:
    add_examples(job.user)
    return reverse("home")
