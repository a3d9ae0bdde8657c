from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from intake.reading.book import MAX_BYTES
from reviews.models import Member, User

AGREED = "agreed"


class WhoseForm(forms.Form):
    whose = forms.Field()  # Its choices depend on who asks.
    submits = forms.BooleanField(
        label="A reviewer's sheets are finished: submit them for reconciling", required=False, initial=True
    )

    def __init__(self, member: Member, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        people = member.review.workers() if member.is_lead else [member.user]
        self.people = {str(each.pk): each for each in people}
        choices = [
            (key, "My own sheets" if each == member.user else f"The sheets of {each}")
            for key, each in self.people.items()
        ]
        self.fields["whose"] = forms.ChoiceField(
            label="Import as", choices=[(AGREED, "Agreed data")] * member.is_lead + choices
        )

    @property
    def reviewer(self) -> User | None:
        return self.people.get(self.cleaned_data["whose"])


class UploadForm(WhoseForm):
    file = forms.FileField(label="Spreadsheet", help_text="Excel, CSV, or Concord's own data export in any format.")
    field_order = ["file"]

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > MAX_BYTES:
            raise forms.ValidationError(f"{file.name} is larger than {MAX_BYTES // 10**6} MB. Import it in parts.")
        return file
