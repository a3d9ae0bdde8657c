"""Changes to the protocol. Once screening has begun each needs a reason, and is kept as a dated amendment."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from reviews.edits import EditForm
from reviews.history import events_of
from reviews.models import Event, Review


def amendments_of(review: Review) -> QuerySet[Event]:
    return events_of(review, review).exclude(reason="")


class AmendmentForm(EditForm):
    """Record its changes as events about the review, with `reason`."""

    NOT_STORED = (*EditForm.NOT_STORED, "reason")

    reason = forms.CharField(
        label="Reason for the change", initial="", max_length=2000, widget=forms.Textarea({"rows": 1})
    )

    def __init__(self, data: Any, *, review: Review, **options: Any) -> None:
        super().__init__(data, **options)
        reason = self.fields["reason"]
        reason.required = bool(review.protocol_fixed_at)
        reason.help_text = (
            "Screening has begun, so this is kept as a dated amendment."
            if reason.required
            else "Optional until screening begins. With a reason, the change is kept as a dated amendment."
        )
