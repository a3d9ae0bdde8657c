"""A lead's changes to a draft, and publishing it."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from consensus.definition import Form
from consensus.publishing import effects_of
from designer import drafting, edits
from designer.changes import changes
from designer.copying import from_file
from designer.forms import KINDS, ItemForm, ReasonForm, SectionForm
from designer.validity import MAX_BYTES, Invalid
from designer.views.finding import find_design, form_url
from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.refusal import Refused

_STEPS: dict[tuple[str, str], Callable[..., Form]] = {
    ("section", "up"): partial(edits.move_section, step=-1),
    ("section", "down"): partial(edits.move_section, step=1),
    ("section", "retire"): partial(edits.change_section, retired=True),
    ("section", "restore"): partial(edits.change_section, retired=False),
    ("section", "remove"): edits.remove_section,
    ("item", "up"): partial(edits.move_item, step=-1),
    ("item", "down"): partial(edits.move_item, step=1),
    ("item", "retire"): edits.retire_item,
    ("item", "restore"): partial(edits.retire_item, retired=False),
    ("item", "remove"): edits.remove_item,
}


def _stamp(request: ReviewRequest) -> str:
    return request.POST.get("stamp", "")


@require_POST
@for_leads
def step(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    """One button of the outline. The page comes back with the focus on it, so that it can be pressed again."""
    find_design(review, key)
    what, action, name = (*request.POST.get("step", "").split(" "), "", "")[:3]

    def edit(form: Form) -> Form:
        if (what, action) not in _STEPS or name not in (form.items if what == "item" else form.section):
            raise Invalid("The draft has no such section or item.")
        return _STEPS[what, action](form, name)

    drafting.edit_draft(review, key, edit, by=request.user, stamp=_stamp(request))
    button = action if action in ("up", "down") else "use"
    return redirect(form_url(review, key, f"{what}-{name}-{button}"))


def _saved(request: ReviewRequest, review: Review, key: str, fields: SectionForm | ItemForm) -> bool:
    if not fields.is_valid():
        return False
    try:
        drafting.edit_draft(review, key, fields.apply, by=request.user, stamp=_stamp(request))
    except Refused as refusal:
        fields.add_error(None, str(refusal))
    return not fields.errors


@for_leads
def section(request: ReviewRequest, review: Review, key: str, section: str = "") -> HttpResponse:
    design = find_design(review, key)
    if section and section not in design.form.section:
        raise Http404
    fields = SectionForm(request.POST or None, design.form, design.form.section.get(section))
    if _saved(request, review, key, fields):
        return redirect(form_url(review, key, f"section-{fields.key}"))
    return render(request, "designer/section.html", {"review": review, "design": design, "fields": fields})


@for_leads
def item(request: ReviewRequest, review: Review, key: str, section: str, item: str = "") -> HttpResponse:
    design = find_design(review, key)
    form, published = design.form, design.published.items.get(item)
    if section not in form.section or (item and not form.section[section].touches({item})):
        raise Http404
    fields = ItemForm(request.POST or None, form, form.section[section], form.items.get(item), published)
    if _saved(request, review, key, fields):
        for way in {"up", "down"} & request.POST.keys():
            return redirect(f"{request.path}#{way}-{request.POST[way]}")
        return redirect(form_url(review, key, f"item-{fields.key}"))
    context = {"review": review, "design": design, "fields": fields, "kind": published and KINDS[published.kind]}
    return render(request, "designer/item.html", context)


@for_leads
def copy(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    design = find_design(review, key)
    memberships = request.user.memberships.current().exclude(review=review).select_related("review")
    others = {each.review.slug: each.review for each in memberships.order_by("review__title")}
    if request.method != "POST":
        return render(request, "designer/copy.html", {"review": review, "design": design, "others": others.values()})
    if file := request.FILES.get("file"):
        try:
            source = from_file(file.read(2 * MAX_BYTES + 1))
        except Invalid as error:
            raise Refused(str(error)) from error
    elif other := others.get(request.POST.get("source", "")):
        source = drafting.design_of(other, key).published
    else:
        raise Refused("Choose one of your reviews, or a file.")
    drafting.copy_form(review, key, source, by=request.user, stamp=_stamp(request))
    is_same = drafting.design_of(review, key).draft is None
    messages.success(request, "That form is the same as this one." if is_same else "Copied into the draft.")
    return redirect(form_url(review, key))


@require_POST
@for_leads
def discard(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    find_design(review, key)
    drafting.discard_draft(review, key, by=request.user, stamp=_stamp(request))
    messages.success(request, "Discarded the draft.")
    return redirect(form_url(review, key))


@for_leads
def publish(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    design, fields = find_design(review, key), ReasonForm(request.POST or None)
    if fields.is_valid():
        try:
            drafting.publish_draft(review, key, by=request.user, stamp=_stamp(request), **fields.cleaned_data)
        except Refused as refusal:
            fields.add_error(None, str(refusal))
        else:
            messages.success(request, f"Published {design.form.title}.")
            return redirect(form_url(review, key))
    context = {"review": review, "design": design, "fields": fields, "changes": changes(design.published, design.form)}
    effects = effects_of(review, design.published, design.form)
    return render(request, "designer/publish.html", context | {"effects": effects})


@require_POST
@for_leads
def finish(request: ReviewRequest, review: Review, key: str) -> HttpResponse:
    find_design(review, key)
    drafting.finish_publishing(review, key)
    messages.success(request, "Every study now has the latest version.")
    return redirect("designer:forms", review.slug)
