from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from intake import uploading
from intake.amending import KINDS, ORIENTATIONS, amend, shown_columns, target_names
from intake.forms import AGREED, UploadForm, WhoseForm
from intake.models import Upload
from intake.reading.targets import targets
from reviews.access import ReviewRequest, for_workers
from reviews.models import Job, Review
from reviews.posting import posted

STUDIES_A_PAGE = 50


def _own(request: ReviewRequest, review: Review) -> QuerySet[Upload]:
    return review.assessment_uploads.filter(user=request.user).select_related("review", "reviewer", "job")


@for_workers
def uploads(request: ReviewRequest, review: Review) -> HttpResponse:
    form = UploadForm(request.member, posted(request), request.FILES or None)
    if form.is_valid():
        file, submits = form.cleaned_data["file"], form.cleaned_data["submits"]
        return redirect(uploading.receive(review, file, by=request.user, reviewer=form.reviewer, submits=submits))
    earlier = _own(request, review).defer("mapping", "report").order_by("-pk")
    return render(request, "intake/uploads.html", {"review": review, "form": form, "uploads": earlier})


@for_workers
def upload(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    found = get_object_or_404(_own(request, review), key=key)
    if found.job and found.job.state in Job.UNFINISHED:
        return redirect(found.job)
    mapping, report = uploading.mapping_of(found), uploading.report_of(found)
    studies = sorted(report.studies if report else [], key=lambda each: not each.needs_a_look)
    context: dict[str, object] = {
        "review": review,
        "upload": found,
        "report": report,
        "page": Paginator(studies, STUDIES_A_PAGE).get_page(request.GET.get("page")),
        "whose": WhoseForm(request.member, initial={"whose": found.reviewer_id or AGREED, "submits": found.submits}),
        "mapping": mapping,
    }
    if mapping and not found.imported_at:
        offered = targets(uploading.forms_on_offer(review))
        names = target_names(offered)
        sheets = [(at, sheet, shown_columns(sheet, offered, names)) for at, sheet in enumerate(mapping.sheets)]
        context |= {"sheets": sheets, "names": names.values(), "orientations": ORIENTATIONS, "kinds": KINDS}
    return render(request, "intake/result.html" if found.imported_at else "intake/preview.html", context)


@require_POST
@for_workers
def correct(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    found = get_object_or_404(_own(request, review), key=key)
    mapping, reviewer, submits = uploading.mapping_of(found), found.reviewer, found.submits
    if (whose := WhoseForm(request.member, request.POST)).is_valid():
        reviewer, submits = whose.reviewer, whose.cleaned_data["submits"]
    for problem in amend(mapping, request.POST, targets(uploading.forms_on_offer(review))) if mapping else ():
        messages.error(request, problem)
    uploading.correct(found, seen=request.POST.get("seen", ""), mapping=mapping, reviewer=reviewer, submits=submits)
    return redirect(found)


@require_POST
@for_workers
def confirm(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    found = get_object_or_404(_own(request, review), key=key)
    uploading.confirm(found, seen=request.POST.get("seen", ""))
    return redirect(found)


@require_POST
@for_workers
def discard(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    uploading.discard(get_object_or_404(_own(request, review), key=key))
    return redirect("intake:uploads", review.slug)
