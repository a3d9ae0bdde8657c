"""Uploading searches, looking them over, importing them and undoing that."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from references import importing, undoing, uploading
from references.counts import record_counts
from references.forms import MappingForm, SearchForm, TypedRecordForm
from references.models import Doubt, Search
from references.preview import Preview
from references.readers.limits import MAX_FILE_BYTES
from references.uploading import searches_url, stored_preview
from reviews import edits
from reviews.access import ReviewRequest, for_leads, for_members, for_workers
from reviews.models import Job, Review
from reviews.posting import posted
from reviews.refusal import Refused


@dataclass
class _Upload:
    search: Search
    preview: Preview
    form: SearchForm | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.search.job and self.search.job.state in Job.UNFINISHED)


def _uploads(request: ReviewRequest, review: Review) -> list[_Upload]:
    """Only those that were on the page are bound, so a file uploaded since is not imported unseen."""
    uploads = [_Upload(each, stored_preview(each)) for each in review.searches.pending().select_related("job")]
    # While the page refreshes itself it has no boxes, since it would wipe what was typed in them.
    for each in [] if any(each.is_busy for each in uploads) else uploads:
        if each.preview.is_ready:
            each.form = _details_form(request, each.search)
    return uploads


def _details_form(request: ReviewRequest, search: Search) -> SearchForm:
    prefix = f"search-{search.pk}"
    return SearchForm(request.POST if f"{prefix}-source" in request.POST else None, subject=search, prefix=prefix)


@for_leads
@require_POST
def keep_details(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """Saves a waiting search's boxes as they are typed in, as far as they are valid."""
    form = _details_form(request, get_object_or_404(review.searches.pending(), pk=pk))
    if form.is_bound:
        form.full_clean()
        review.searches.pending().filter(pk=pk).update(**form.wanted())
    return HttpResponse(status=204)


@for_members
def searches(request: ReviewRequest, review: Review) -> HttpResponse:
    uploads = _uploads(request, review) if request.member.is_lead else []
    is_busy = any(each.is_busy for each in uploads)
    if request.htmx and not uploads:  # An import that the page was following has ended.
        return HttpResponseClientRefresh()
    posted_forms = {each.search: each.form for each in uploads if each.form and each.form.is_bound}
    if posted_forms and all(form.is_valid() for form in posted_forms.values()):
        with transaction.atomic():
            for search, form in posted_forms.items():
                review.searches.pending().filter(pk=search.pk).update(**form.wanted())
            return redirect(importing.start_import(review, list(posted_forms), by=request.user))
    counts = record_counts(review)
    ready = [each.preview for each in uploads if each.form]
    context = {
        "review": review,
        "uploads": uploads,
        "is_busy": is_busy,
        "ready": ready,
        "ready_records": sum(each.count for each in ready),
        "counts": counts,
        "doubts": Doubt.objects.of(review).open().count(),
        "imported": [
            (each, counts.found[each.pk], counts.duplicates[each.pk], stored_preview(each).damaged)
            for each in review.searches.imported()
        ],
        "file_limit": MAX_FILE_BYTES,
        "upload_limit": settings.UPLOAD_MAX_SIZE,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "references/searches.html", context)


@for_leads
@require_POST
def upload(request: ReviewRequest, review: Review) -> HttpResponse:
    if not (files := request.FILES.getlist("files")):
        raise Refused("Choose at least one file.")
    for message in uploading.upload(review, files, by=request.user):
        messages.warning(request, message)
    # The page shows the reading as it goes, and so keeps those messages in view.
    return redirect(searches_url(review))


@for_members
def edit(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    search = get_object_or_404(review.searches.imported(), pk=pk)
    form = SearchForm(posted(request) if request.member.is_lead else None, subject=search)
    if form.is_valid():
        try:
            edits.edit(search, **form.changes(), review=review, by=request.user, called=f"the search {search}")
        except edits.Conflict as conflict:
            form.refuse(conflict)
        else:
            return redirect(searches_url(review))
    context = {"review": review, "search": search, "preview": stored_preview(search), "form": form}
    return render(request, "references/search.html", context)


@for_leads
def columns(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    search = get_object_or_404(review.searches.pending(), pk=pk)
    if not (found := stored_preview(search).columns):  # The reading was cut short, and is tried again.
        if request.method == "POST":
            uploading.read_again(search, mapping=None, by=request.user)
        return redirect(searches_url(review))
    form = MappingForm(posted(request), columns=found)
    if form.is_valid():
        uploading.read_again(search, mapping=form.mapping(), by=request.user)
        return redirect(searches_url(review))
    return render(request, "references/columns.html", {"review": review, "search": search, "form": form})


@for_leads
@require_POST
def discard(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    uploading.discard(get_object_or_404(review.searches, pk=pk), by=request.user)
    return redirect(searches_url(review))


@for_leads
@require_POST
def undo(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return redirect(undoing.start_undo(get_object_or_404(review.searches, pk=pk), by=request.user))


@for_workers
def type_record(request: ReviewRequest, review: Review) -> HttpResponse:
    form = TypedRecordForm(posted(request))
    if form.is_valid():
        details = {name: form.cleaned_data[name] for name in ("source", "arm")}
        try:
            with transaction.atomic():
                search = uploading.typed_search(review, form.entry(), by=request.user, **details)
                job = importing.start_import(review, [search], by=request.user)
        except Refused as refusal:
            form.refuse(refusal)
        else:
            return redirect(job)
    return render(request, "references/type.html", {"review": review, "form": form})
