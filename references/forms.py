from django import forms

from references.citations import DOI_LENGTH, split_doi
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
