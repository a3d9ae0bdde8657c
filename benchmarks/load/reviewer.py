"""Somebody at work on a review, who remembers everything that the server confirmed."""

import secrets
from dataclasses import replace
from itertools import cycle

import httpx
from django.urls import reverse

from benchmarks.review.building import SHAPES, Builder, OpenWork
from benchmarks.review.suite import save_request
from benchmarks.screening.building import add_records, is_included
from benchmarks.screening.screener import Screener
from benchmarks.sites import Site
from consensus.models import Answer, Sheet
from consensus.reconciling import comparison_of
from consensus.topics import Action, Gap
from reviews.models import Role, User
from screening.models import Plan
from tests.cast import Cast, person

SCRIPT = {"HX-Request": "true"}


class Reviewer:
    """Each action raises an `httpx.HTTPError` unless the server confirms it, and can then be tried again."""

    def __init__(self, client: httpx.Client, user: User, work: OpenWork, plan: Plan) -> None:
        self.client, self.user, slug = client, user, plan.review.slug
        self._sheet, self._finished = (
            work.sheets[form].round.sheets.get(author=user) for form in ("charms", "probast")
        )
        self._save_url, self._fields = save_request(self._sheet, "inclusion")
        self._submit_url = reverse("consensus:submit", args=[slug, self._finished.pk])
        self._screener = Screener(client, plan, is_included)
        self._round = work.rounds["charms"]
        self._round.refresh_from_db()
        differences = [each.key for each in comparison_of(self._round).topics.values() if each.gap is Gap.ANSWER]
        self._topic = differences[self._round.first == user]
        self._decide_url = reverse("consensus:decide", args=[slug, self._round.pk])
        sheet = self._sheet.get_absolute_url()
        screen = reverse("screening:screen", args=[slug, plan.stage])
        self._pages = cycle([sheet, reverse("my_work", args=[slug]), sheet, self._round.get_absolute_url(), screen])
        self._answers: list[str] = []
        self._votes: list[int] = []
        self._decisions = self._submissions = 0

    def save(self) -> None:
        text = f"Fictional adults, group {secrets.token_hex(6)}."
        try:
            reply = self.client.post(self._save_url, data=self._fields | {"text": text}, headers=SCRIPT)
        except httpx.HTTPStatusError as error:
            if error.response.status_code == httpx.codes.CONFLICT and '"stale"' in error.response.text:
                self._fields["version"] = error.response.json()["stale"]["version"]  # Stored, but its reply was lost.
            raise
        self._fields["version"] = reply.json()["version"]
        self._answers.append(text)

    def vote(self) -> None:
        screener = self._screener
        if not screener.coming:
            screener.turn()
        case = screener.coming.pop(0)
        try:
            screener.turn(case)
        except httpx.HTTPError:
            screener.coming.insert(0, case)
            raise
        self._votes.append(case)

    def open_a_page(self) -> None:
        self.client.get(next(self._pages))

    def decide(self) -> None:
        action = (Action.FIRST, Action.SECOND)[self._decisions % 2]
        data = {"action": action, "topics": f"{self._topic}@{self._decisions}"}
        self.client.post(self._decide_url, data=data, headers=SCRIPT)
        self._decisions += 1

    def submit(self) -> None:
        self.client.post(self._submit_url, headers=SCRIPT)
        self._submissions = 1

    @property
    def confirmed(self) -> int:
        return len(self._answers) + len(self._votes) + self._decisions + self._submissions

    def count_lost(self) -> int:
        """Every version of an answer is kept, so each save can be looked for."""
        answers = Answer.objects.filter(row__sheet=self._sheet, author=self.user).values_list("text", flat=True)
        seats = self._screener.plan.seats.filter(reviewer=self.user).exclude(voted_at=None)
        decisions = self._round.decisions.filter(topic=self._topic, by=self.user).count()
        submissions = Sheet.objects.filter(pk=self._finished.pk).exclude(submitted_at=None).count()
        return (
            len(set(self._answers).difference(answers))
            + len(set(self._votes).difference(seats.values_list("case", flat=True)))
            + max(0, self._decisions - decisions)
            + max(0, self._submissions - submissions)
        )


def add_reviewers(site: Site, cast: Cast, *, pairs: int, records: int) -> list[Reviewer]:
    """Each pair has a study to extract, one to reconcile, and a share of new records to screen."""
    review, people = cast.review, []
    for _ in range(pairs):
        first, second = pair = [person(f"Reviewer{secrets.token_hex(4)}") for _ in range(2)]
        for user in pair:
            review.members.create(user=user, role=Role.REVIEWER)
        work = Builder(replace(cast, ann=first, bob=second)).add_open_work(SHAPES[0])
        people += [(user, work) for user in pair]
    plan = add_records(review, cast.lead, records)
    return [Reviewer(site.client(user), user, work, plan) for user, work in people]
