"""The pages that every member can read. Only a lead sees a draft."""

from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from consensus.definition import Form
from consensus.listing import Shown
from consensus.values import BLANK
from consensus.versions import instruments_of
from consensus.views.controls import Control
from designer.changes import changes, condition_of
from designer.copying import to_file
from designer.drafting import Design
from designer.forms import KINDS
from designer.models import Draft, Publication
from designer.views.finding import find_design
from reviews.access import ReviewRequest, for_members
from reviews.models import Review


def _visible(request: ReviewRequest, design: Design) -> Form:
    return design.form if request.member.is_lead else design.published


@require_safe
@for_members
def forms(request: ReviewRequest, review: Review) -> HttpResponse:
    numbers = dict(review.form_versions.values_list("key").annotate(Max("number")))
    drafts = set(Draft.objects.filter(review=review).values_list("key", flat=True))
    unfinished = Publication.objects.filter(version__review=review, is_finished=False)
    in_use = instruments_of(review)
    context = {
        "review": review,
        "forms": [(each, numbers.get(key, 1), key in drafts) for key, each in in_use.items()],
        "unfinished": {each.version.key: each.version for each in unfinished.select_related("version")}.values(),
    }
    return render(request, "designer/forms.html", context)


@require_safe
@for_members
def form(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    design = find_design(review, key)
    form, published = _visible(request, design), design.published
    sections = [
        (
            section,
            section.key not in published.section,
            [(i, i.key not in published.items, KINDS[i.kind], condition_of(form, i)) for i in section.items],
        )
        for section in form.sections
    ]
    context = {"review": review, "design": design, "form": form, "sections": sections}
    context |= {"changes": changes(published, form), "is_in_use": key in instruments_of(review)}
    return render(request, "designer/form.html", context)


@require_safe
@for_members
def preview(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    design = find_design(review, key)
    form = _visible(request, design).in_use
    kind = next((each for each in form.kinds if each == request.GET.get("kind")), next(iter(form.kinds), None))
    sections = [
        (section, [Control(f"f-{item.key}", Shown(item, BLANK), in_row=section.repeats) for item in items])
        for section in form.sections
        if (items := section.items_for(None if section.per_study else kind))
    ]
    context = {"review": review, "form": form, "kind": kind, "sections": sections}
    return render(request, "designer/preview.html", context)


@require_safe
@for_members
def history(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    form = find_design(review, key).published
    stored = list(review.form_versions.filter(key=key).select_related("publication__by").order_by("number"))
    lines = [(each, changes(stored[at - 1].form, each.form) if at else []) for at, each in enumerate(stored)]
    return render(request, "designer/history.html", {"review": review, "form": form, "versions": lines[::-1]})


@require_safe
@for_members
def download(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    form, name = find_design(review, key).published, f"{review.slug}-{key}"
    for version in review.form_versions.filter(key=key):
        if str(version.number) == request.GET.get("version"):
            form, name = version.form, f"{name}-{version.number}"
    headers = {"Content-Disposition": f'attachment; filename="{name}.json"'}
    return HttpResponse(to_file(form), content_type="application/json", headers=headers)
