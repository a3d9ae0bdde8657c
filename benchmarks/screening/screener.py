"""Somebody who screens titles and abstracts, with the requests that static/concord/screen.js makes."""

from collections.abc import Callable
from time import perf_counter, sleep

import httpx
from django.urls import reverse

from screening.models import Plan

IN_HAND = 5  # The record on screen, and those fetched ahead.


class Screener:
    def __init__(self, client: httpx.Client, plan: Plan, includes: Callable[[int], bool]) -> None:
        self.client, self.plan, self.includes = client, plan, includes
        self.url = reverse("screening:turn", args=[plan.review.slug, plan.stage])
        self.coming: list[int] = []

    def turn(self, case: int | None = None) -> None:
        data = {"held": " ".join(map(str, self.coming + [case] * bool(case))), "want": IN_HAND - len(self.coming)}
        if case:
            data |= {"case": case, "ballot": "include" if self.includes(case) else "exclude", "note": ""}
        reply = self.client.post(self.url, data=data).json()
        self.coming += [card["id"] for card in reply["cards"]]
        if reply["warning"] or len(self.coming) < IN_HAND:
            raise SystemExit(f"A vote did not count, or brought no record. {reply['warning']}")

    def vote(self) -> None:
        self.turn(self.coming.pop(0))


def paced(action: Callable[[], object], *, times: int, pause: float) -> list[float]:
    """Each call's time in ms. A reader's pause lets the background work run, as it would in use."""
    samples = []
    for _ in range(times):
        sleep(pause)
        start = perf_counter()
        action()
        samples.append((perf_counter() - start) * 1000)
    return samples
