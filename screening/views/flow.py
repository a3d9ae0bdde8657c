"""The PRISMA diagram, the records in each of its boxes, and its typed counts."""

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from exports.html_writer import to_html
from exports.svg_writer import to_svg
from reviews.access import ReviewRequest, for_leads, for_members
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from screening.flow import FIRST_STAGE, Box, Flow
from screening.flow_boxes import ARM_NAMES, Line, all_lines, counts_table
from screening.flow_counting import flow_of, records_in, settings_of
from screening.flow_form import FlowForm
from screening.flow_layout import layout
from screening.flow_settings import set_flow
from screening.rules import Stage
from screening.views.lists import record_list

_ARMS = {"all": None, "databases": 0, "other": 1}


def _address(review: Review, flow: Flow, line: Line | None) -> str:
    if line and line.is_studies:
        return reverse("consensus:studies", args=[review.slug])
    if not (line and line.box and line.number) or line.box in flow.unlisted:
        return ""
    arm = next(name for name, index in _ARMS.items() if index == line.arm)
    return reverse("screening:flow_box", args=[review.slug, arm, line.box]) + (line.key and f"?view={line.key}")


@for_members
@require_safe
def diagram(request: ReviewRequest, review: Review) -> HttpResponse:
    flow = flow_of(review)
    drawing = layout(flow)
    svg = to_svg(drawing, lambda line: _address(review, flow, line))
    context = {"review": review, "flow": flow, "drawing": drawing, "svg": svg, "table": to_html(counts_table(flow))}
    return render(request, "screening/flow.html", context)


@for_members
@require_safe
def box(request: ReviewRequest, review: Review, arm: str, name: str) -> HttpResponseBase:
    if arm not in _ARMS or name not in list(Box):
        raise Http404
    box, index, view = Box(name), _ARMS[arm], request.GET.get("view", "")
    title, part = box.label, None
    if view:
        line = next((each for each in all_lines(flow_of(review)) if (each.box, each.key) == (box, view)), None)
        if line is None:
            messages.info(request, "That line is no longer in the diagram.")
            return redirect("screening:flow", review.slug)
        title, part = f"{title}: {line.label}", line.part
    if index is not None:
        title += f" ({ARM_NAMES[index].lower()})"
    stage = Stage.ABSTRACTS if box in FIRST_STAGE - {Box.SOUGHT} else Stage.FULL_TEXTS
    return record_list(request, records_in(review, box, index, part), stage, title=title, view=view)


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def counts(request: ReviewRequest, review: Review) -> HttpResponse:
    form = FlowForm(posted(request), settings=settings_of(review))
    if form.is_valid():
        try:
            set_flow(review, has_one_arm=form.cleaned_data["has_one_arm"], typed=form.typed(), by=request.user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("screening:flow", review.slug)
    arms = zip(ARM_NAMES, form.arms(), strict=True)
    return render(request, "screening/flow_counts.html", {"review": review, "form": form, "arms": list(arms)})
