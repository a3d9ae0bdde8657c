"""Adding studies: one at a time, or from a pasted list."""

from collections import Counter
from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from references.models import Report
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from studies import adding
from studies.forms import MAX_REPORTS, NewStudyForm, PasteForm, PreviewForm, ReportFormSet
from studies.pasting import MAX_LINES
from studies.placing import Outcome, Placement


@for_workers
def add(request: ReviewRequest, review: Review) -> HttpResponse:
    form = NewStudyForm(posted(request))
    reports = ReportFormSet(posted(request), prefix="reports", initial=None if request.POST else [{}])
    if form.is_valid() and reports.is_valid():
        filled = [each.wanted() for each in reports if not each.is_blank()]
        if "more" in request.POST:
            reports = ReportFormSet(prefix="reports", initial=[*(each.wanted() for each in reports), {}])
            reports.forms[-1].fields["authors"].widget.attrs["autofocus"] = True
        else:
            try:
                unsaved = [Report(**fields) for fields in filled]
                study = adding.add_study(review, reports=unsaved, by=request.user, **form.cleaned_data)
            except Refused as refusal:
                form.add_error(None, str(refusal))
            else:
                messages.success(request, f"Added {study}.")
                return redirect("consensus:studies", review.slug)
    context = {"review": review, "form": form, "reports": reports, "has_room": len(reports.forms) < MAX_REPORTS}
    return render(request, "studies/add.html", context)


def _summary(placements: Sequence[Placement]) -> str:
    counts = Counter(placement.outcome for placement in placements)
    studies, reports = counts[Outcome.NEW_STUDY], counts[Outcome.FURTHER_REPORT]
    text = f"Added {studies} stud{pluralize(studies, 'y,ies')}"
    text += f" and {reports} further report{pluralize(reports)}." if reports else "."
    repeats = (Outcome.KNOWN_STUDY, Outcome.KNOWN_REPORT)
    known = dict.fromkeys(each.label for each in placements if each.outcome in repeats)
    return f"{text} Not added twice: {'; '.join(known)}." if known else text


@for_workers
def paste(request: ReviewRequest, review: Review) -> HttpResponse:
    form = PasteForm(posted(request))
    step = request.POST.get("step")
    if not form.is_valid() or step == "back":
        return render(request, "studies/paste.html", {"review": review, "form": form, "limit": MAX_LINES})
    placements = adding.preview(review, form.cleaned_data["text"])
    labels = PreviewForm(request.POST if step == "add" else None, placements=placements)
    if labels.is_valid():
        try:
            messages.success(request, _summary(adding.add_lines(review, labels.lines(), by=request.user)))
        except Refused as refusal:
            messages.error(request, f"{refusal} Empty that line's label to add the others.")
        else:
            return redirect("consensus:studies", review.slug)
    return render(request, "studies/preview.html", {"review": review, "form": form, "labels": labels})
