"""Importing the decisions that were made in Rayyan, in Covidence or in a spreadsheet."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from references import uploading
from references.models import Search
from references.readers.limits import MAX_FILE_BYTES
from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from screening import elsewhere_jobs as jobs
from screening.elsewhere_forms import MeaningForm


@for_leads
def files(request: ReviewRequest, review: Review) -> HttpResponse:
    if request.method == "POST":
        if not (chosen := request.FILES.getlist("files")):
            raise Refused("Choose at least one file.")
        for message in uploading.upload(review, chosen, by=request.user):
            messages.warning(request, message)
        return redirect("screening:elsewhere", review.slug)
    shown = review.searches.filter(~Q(state=Search.State.DISCARDED) | Q(preview__has_key=jobs.KEY), is_typed=False)
    context = {
        "review": review,
        "files": [(each, uploading.stored_preview(each), jobs.findings_of(each)) for each in shown.order_by("-pk")],
        "busy": set(review.searches.busy().values_list("pk", flat=True)),
        "file_limit": MAX_FILE_BYTES,
        "upload_limit": settings.UPLOAD_MAX_SIZE,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "screening/elsewhere.html", context)


@for_leads
def file(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    search = get_object_or_404(review.searches, pk=pk)
    findings, preview, action = jobs.findings_of(search), uploading.stored_preview(search), request.POST.get("action")
    if action == "withdraw":
        return redirect(jobs.start_withdrawal(search, by=request.user))
    if action == "import":
        if not (findings.instructions and search.job and request.POST.get("seen") == str(search.job.key)):
            raise Refused("The preview has changed since you saw it. Look over it again.")
        return redirect(jobs.start_taking(search, findings.instructions, by=request.user))
    context = {"review": review, "search": search, "preview": preview, "findings": findings}
    if not findings.sources:
        if request.method == "POST":
            return redirect(jobs.start_survey(search, by=request.user))
        return render(request, "screening/elsewhere_file.html", context)
    source = next((each for each in findings.sources if each.key == request.GET.get("source")), findings.sources[0])
    form = MeaningForm(posted(request), source=source, file_name=search.name, columns=preview.columns)
    if form.is_valid():
        return redirect(jobs.start_preview(search, form.instructions(), by=request.user))
    is_asking = form.is_bound or "source" in request.GET or not findings.summary
    context |= {"form": form if is_asking else None, "has_steps": jobs.steps_from(search).exists()}
    return render(request, "screening/elsewhere_file.html", context)
