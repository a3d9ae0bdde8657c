from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from notices.due_dates import due_days, set_due_dates, stage_titles
from notices.forms import DueDatesForm, PaceForm, ReadForm
from notices.models import Mailbox, Notice
from notices.preferences import choose_pace, owner_of, pace_of
from notices.reading import mark_read
from reviews.access import ReviewRequest, UserRequest, for_leads
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused


@never_cache
@require_safe
def inbox(request: UserRequest) -> HttpResponse:
    notices = Notice.objects.of(request.user).select_related("member__review").order_by("-raised_at", "pk")
    context = {
        "notices": notices,
        "has_unread": any(each.is_unread for each in notices),
        "sends_mail": settings.SENDS_MAIL,
        "form": PaceForm(initial={"pace": pace_of(request.user)}),
    }
    return render(request, "notices/inbox.html", context)


@require_POST
def read(request: UserRequest) -> HttpResponse:
    """Marks one notice as read and opens its work, or marks them all."""
    form, notices = ReadForm(request.POST), Notice.objects.of(request.user)
    if not form.is_valid():
        raise Refused("That did not come from the page of notices. Load it again.")
    if (pk := form.cleaned_data["open"]) is None:
        mark_read(notices, shown_at=form.cleaned_data["shown_at"])
    elif notice := notices.filter(pk=pk).first():
        mark_read(notices.filter(pk=pk), shown_at=form.cleaned_data["shown_at"])
        return redirect(notice.url)
    else:
        messages.info(request, "That work has been done, or given to someone else.")
    return redirect("notices:inbox")


@require_POST
def pace(request: UserRequest) -> HttpResponse:
    form = PaceForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose how often to be mailed.")
    choose_pace(request.user, Mailbox.Pace(form.cleaned_data["pace"]))
    messages.success(request, "Your choice of mail is saved.")
    return redirect("notices:inbox")


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """Only the button acts, so a mail scanner's visit changes nothing."""
    if (owner := owner_of(token)) is None:
        return render(request, "notices/stop.html", {"is_dead": True}, status=404)
    if request.method == "POST":
        choose_pace(owner, Mailbox.Pace.NONE)
        return redirect(request.path)
    return render(request, "notices/stop.html", {"is_stopped": pace_of(owner) == Mailbox.Pace.NONE})


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def due_dates(request: ReviewRequest, review: Review) -> HttpResponse:
    form = DueDatesForm(posted(request), initial=due_days(review), titles=stage_titles(review))
    if not form.is_valid():
        return render(request, "notices/due_dates.html", {"review": review, "form": form})
    set_due_dates(review, form.changes(), by=request.user)
    return redirect(review)
