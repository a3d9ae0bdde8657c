"""The page that counts a participant file. The browser sends the file at every step, so that nothing need keep it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from consensus.models import Sheet
from consensus.rounds import frame_of
from consensus.saving import MAX_ROWS
from consensus.views.finding import find_sheet, names_in
from extraction.accuracy import TABLES
from references.readers.reading import Unreadable
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from synthesis.participants.counting import count
from synthesis.participants.forms import ChoicesForm, answers_in, named_columns
from synthesis.participants.provenance import note_for
from synthesis.participants.reading import MAX_BYTES, MAX_PARTICIPANTS, read_tally
from synthesis.participants.storing import check_asked, plan_tables, store_tables


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@for_workers
def participant_file(request: ReviewRequest, review: Review, pk: int, evaluation: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    if not (sheet.is_editable and sheet.author == request.user):
        if request.method == "POST":
            raise Refused("Only its author can add tables to a sheet, and only until it is submitted.")
        return redirect(sheet)
    check_asked(frame_of(sheet.round), evaluation)
    back = f"{sheet.get_absolute_url()}?e={evaluation}&p={TABLES.key}"
    if request.method == "POST":
        return _step(request, sheet, evaluation, back)
    study = sheet.round.assignment.study
    context = {"study": study, "test": names_in(study)[evaluation], "back": back, "max_bytes": MAX_BYTES}
    limits = f"{MAX_BYTES // 10**6} MB and {MAX_PARTICIPANTS:,} rows"
    return render(request, "synthesis/participants.html", context | {"limits": limits})


def _step(request: ReviewRequest, sheet: Sheet, evaluation: int, back: str) -> HttpResponse:
    def show(**context: Any) -> HttpResponse:
        return render(request, "synthesis/participants_step.html", context)

    data, upload = request.POST, request.FILES.get("file")
    try:
        if upload is None:
            raise Unreadable("Choose a file.")
        if (upload.size or 0) > MAX_BYTES:
            raise Unreadable(f"This file is over {MAX_BYTES // 10**6} MB. Delete the columns that are not needed.")
        tally = read_tally(upload.chunks(), named_columns(data))
    except Unreadable as error:
        # Only the message is swapped in, so that the choices are still there for the mended file.
        response = render(request, "synthesis/participants_unread.html", {"error": error})
        response["HX-Retarget"] = "#participants-result"
        return response
    form = ChoicesForm(data if "score" in data else None, tally.headings)
    if not form.is_valid():
        return show(form=form, kept=answers_in(data).items())
    choices = form.choices()
    found = count(tally, choices, MAX_ROWS)
    if not found.tables:
        asked = {each.name for each in found.questions} | {each.name for each in found.groups}
        return show(form=form, found=found, kept=[each for each in answers_in(data).items() if each[0] not in asked])

    note = note_for(upload.name or "", tally.checksum, choices, found)
    what: dict[str, Any] = {"by": request.user, "evaluation": evaluation, "tables": found.tables, "note": note}
    if shown := data.get("store", ""):
        stored = store_tables(sheet, **what, shown=shown, replaces=data.get("replace") == shown)
        if stored is not None:
            left = len(found.tables) - stored
            rest = f" {left} that the sheet had already stayed unchanged." if left else ""
            messages.success(request, f"Saved {stored} table{'s' * (stored != 1)}.{rest} The file was not kept.")
            return HttpResponseClientRedirect(back) if "HX-Request" in request.headers else redirect(back)
    return show(form=form, found=found, plan=plan_tables(sheet, **what), has_changed=bool(shown))
