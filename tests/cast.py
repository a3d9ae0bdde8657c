"""The same small, fictional team throughout the tests."""

from dataclasses import dataclass

from django.test import Client

from reviews.models import Review, Role, User


@dataclass
class Cast:
    review: Review
    lead: User
    ann: User
    bob: User
    third: User
    spare: User
    viewer: User
    outsider: User


def person(name):
    return User.objects.create(email=f"{name.lower()}@example.org", name=f"{name} (fictional)")


def make_cast():
    review = Review.objects.create(slug="trial-run", title="A fictional review", population="Adults in remission")
    roles = {"Lead": Role.LEAD, "Viewer": Role.VIEWER}
    people = {name: person(name) for name in ["Lead", "Ann", "Bob", "Third", "Spare", "Viewer"]}
    for name, user in people.items():
        review.members.create(user=user, role=roles.get(name, Role.REVIEWER))
    return Cast(review, *people.values(), person("Outsider"))


def client_of(user):
    client = Client()
    client.force_login(user)
    return client
