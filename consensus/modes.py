"""The ways in which a form can be filled in, and who does what in each."""

from dataclasses import dataclass

from django.db import models

from reviews.models import User


class Mode(models.TextChoices):
    DUAL = "dual", "Two reviewers, independently"
    CHECKED = "checked", "One reviewer, checked by a second"
    SINGLE = "single", "One reviewer"
    IMPORTED = "imported", "Imported: agreed elsewhere"

    @property
    def takes_two(self) -> bool:
        return self in (Mode.DUAL, Mode.CHECKED)


@dataclass(frozen=True)
class Team:
    mode: Mode
    first: User | None  # None only for data that was imported from a file.
    second: User | None = None
    third: User | None = None

    def __str__(self) -> str:
        pair = " and ".join(str(person) for person in (self.first, self.second) if person)
        third = f"; third reviewer {self.third}" if self.third else ""
        return f"{self.mode.label}{': ' if pair else ''}{pair}{third}"
