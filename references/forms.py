from typing import Any

from django import forms

from references.citations import DOI_LENGTH, split_doi
from references.entry import FIELDS, Entry
from references.models import Arm
from references.readers.reading import Column
from reviews.edits import EditForm


class ReportForm(EditForm):
    authors = forms.CharField(required=False, max_length=5000, help_text="Surname first, as in “Klein NS, Holtman GA”.")
    year = forms.IntegerField(required=False, min_value=1800, max_value=2099)
    title = forms.CharField(required=False, max_length=5000)
    journal = forms.CharField(label="Journal, volume and pages", required=False, max_length=5000)
    doi = forms.CharField(label="DOI", required=False, max_length=DOI_LENGTH)
    abstract = forms.CharField(required=False, max_length=20_000, widget=forms.Textarea({"rows": 2}))

    def clean_doi(self) -> str:
        doi, rest = split_doi(self.cleaned_data["doi"])
        if rest:
            raise forms.ValidationError("Give one DOI, such as 10.1000/xyz123, or its doi.org link.")
        return doi

    def is_blank(self) -> bool:
        return not any(self.wanted().values())


class SearchForm(EditForm):
    source = forms.CharField(max_length=200, help_text="As the diagram should name it, such as MEDLINE.")
    searched_on = forms.DateField(
        label="Date of the search", required=False, widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )
    arm = forms.ChoiceField(label="PRISMA arm", choices=Arm.choices, initial=Arm.DATABASE, widget=forms.RadioSelect)
    query = forms.CharField(required=False, max_length=100_000, widget=forms.Textarea({"rows": 1}))

    def clean_seen(self) -> dict[str, Any]:
        seen = super().clean_seen()
        return seen | {"searched_on": self.fields["searched_on"].to_python(str(seen.get("searched_on") or ""))}


class TypedRecordForm(ReportForm):
    volume = forms.CharField(required=False, max_length=100)
    issue = forms.CharField(required=False, max_length=100)
    pages = forms.CharField(required=False, max_length=100)
    source = forms.CharField(label="How was it found?", max_length=200, initial="Citation searching")
    arm = forms.ChoiceField(label="PRISMA arm", choices=Arm.choices, initial=Arm.OTHER, widget=forms.RadioSelect)

    field_order = ["title", "authors", "year", "journal", "volume", "issue", "pages", "doi", "abstract"]

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["title"].required = True
        self.fields["journal"].label = "Journal"

    def entry(self) -> Entry:
        return Entry(**{name: value for name, value in self.wanted().items() if name in FIELDS})


class MappingForm(forms.Form):
    LABELS = {"record_id": "Its own ID", "doi": "DOI", "pmid": "PMID", "url": "URL", "kind": "Type of publication"}

    def __init__(self, data: Any, *, columns: list[Column]) -> None:
        super().__init__(data)
        choices = {"": "Leave it out"} | {name: self.LABELS.get(name, name.capitalize()) for name in FIELDS}
        self.columns = columns
        for at, column in enumerate(columns):
            self.fields[f"column-{at}"] = forms.ChoiceField(
                label=column.heading or f"Column {at + 1}",
                choices=choices,
                initial=column.field,
                required=False,
                widget=forms.Select({"class": "form-select"}),
            )

    def rows(self) -> list[tuple[forms.BoundField, Column]]:
        return list(zip(self, self.columns, strict=True))

    def mapping(self) -> list[str]:
        return [self.cleaned_data.get(name, "") for name in self.fields]

    def clean(self) -> None:
        if "title" not in self.mapping():
            raise forms.ValidationError("Choose the column that holds the titles.")
