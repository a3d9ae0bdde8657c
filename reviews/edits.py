"""Editing an object's fields from a page that may be out of date."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Model

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused


class Conflict(Refused):
    def __init__(self, theirs: dict[str, Any]) -> None:
        super().__init__("Someone else changed this while you were editing. Nothing was saved: see the marked fields.")
        self.theirs = theirs


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "" if value is None else str(value)


@transaction.atomic
def edit(
    subject: Model,
    *,
    seen: Mapping[str, Any],
    wanted: Mapping[str, Any],
    review: Review,
    by: User,
    called: str,
    about: Model | None = None,
    reason: str = "",
) -> None:
    """Save and record the fields that this person changed from what they saw, leaving others' changes in place."""
    lock(review)
    subject.refresh_from_db()
    changes = {name: value for name, value in wanted.items() if value not in (seen.get(name), getattr(subject, name))}
    if theirs := {name: getattr(subject, name) for name in changes if getattr(subject, name) != seen.get(name)}:
        raise Conflict(theirs)
    fields = {field.name: field for field in subject._meta.fields}
    for name, value in changes.items():
        labels = dict(fields[name].flatchoices)
        before, after = (_shown(labels.get(each, each)) for each in (getattr(subject, name), value))
        text = f"changed “{fields[name].verbose_name}” in {called}"
        record(review, by, text, about=about, before=before, after=after, reason=reason)
        setattr(subject, name, value)
    subject.save(update_fields=changes)


class EditForm(forms.Form):
    """Carries the values that the page first showed, so that `edit` can tell whose change is whose."""

    NOT_STORED: tuple[str, ...] = ("seen",)

    seen = forms.JSONField(widget=forms.HiddenInput, required=False, encoder=DjangoJSONEncoder)

    def __init__(self, data: Any = None, *, subject: Model | None = None, **options: Any) -> None:
        super().__init__(data, **options)
        if subject:
            shown = {name: getattr(subject, name) for name in self.fields if name not in self.NOT_STORED}
            self.initial = {**shown, "seen": shown}

    def clean_seen(self) -> dict[str, Any]:
        seen = self.cleaned_data["seen"]
        return seen if isinstance(seen, dict) else {}

    def wanted(self) -> dict[str, Any]:
        # Browsers send a text box's line breaks as CRLF, which would otherwise count as a change.
        values = {name: value for name, value in self.cleaned_data.items() if name not in self.NOT_STORED}
        return {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value for name, value in values.items()
        }

    def changes(self) -> dict[str, Any]:
        """As `edit` takes them."""
        return {"seen": self.cleaned_data["seen"], "wanted": self.wanted()}

    def refuse(self, refusal: Refused) -> None:
        """Show why nothing was saved. A conflict shows the other values, so saving again may replace them."""
        self.add_error(None, str(refusal))
        if isinstance(refusal, Conflict):
            seen = self.fields["seen"].prepare_value(self.cleaned_data["seen"] | refusal.theirs)
            self.data = {**dict(self.data.items()), self.add_prefix("seen"): seen}
            for name, value in refusal.theirs.items():
                self.add_error(name, f"This now reads “{_shown(value)}”. Save again to replace that with yours.")
