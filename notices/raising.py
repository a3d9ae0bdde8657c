"""Bringing a review's notices into line with the work that waits in it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, time

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from correspondence.reminders import due_for, has_come
from exports.text import counted
from notices.due_dates import spelled, stage_titles
from notices.duties import Duty, duties_in
from notices.models import Notice
from notices.timing import latest_reminder
from reviews.models import Review

STUDIES_NAMED = 3
_DERIVED = ["tasks", "text", "url", "raised_at"]

_Name = tuple[int, str, str]


def raise_notices(review: Review) -> None:
    """It writes only what has changed, and never whether a notice was read or mailed."""
    duties = duties_in(review)
    stored = {_name(each): each for each in Notice.objects.filter(member__review=review)}
    wanted = {name: Notice(member_id=name[0], kind=name[1], part=name[2]) for name in stored}
    for notice in [*_of_tasks(review, duties, stored), *_reminders(review, duties), *_of_authors(review)]:
        notice.raised_at = max(notice.times, default=None)
        wanted[_name(notice)] = notice
    changed = [
        notice
        for name, notice in wanted.items()
        if name not in stored or any(getattr(notice, field) != getattr(stored[name], field) for field in _DERIVED)
    ]
    if changed:
        with transaction.atomic():
            Notice.objects.bulk_create(
                changed, update_conflicts=True, unique_fields=["member", "kind", "part"], update_fields=_DERIVED
            )


def _name(notice: Notice) -> _Name:
    return notice.member_id, notice.kind, notice.part


def _of_tasks(review: Review, duties: list[Duty], stored: dict[_Name, Notice]) -> Iterator[Notice]:
    groups: dict[_Name, list[Duty]] = defaultdict(list)
    for duty in duties:
        groups[duty.member.pk, duty.kind, duty.stage if duty.records else ""].append(duty)
    now, titles = timezone.now().isoformat(), stage_titles(review)
    for name, group in groups.items():
        (member, kind, part), known = name, stored[name].tasks if name in stored else {}
        tasks = {
            each.key: known.get(each.key, None if each.caused_by == each.member.user_id else now) for each in group
        }
        notice = Notice(member_id=member, kind=kind, part=part, tasks=tasks)
        if told := [each for each in group if tasks[each.key]]:
            stages = ", ".join(title for key, title in titles.items() if any(each.stage == key for each in told))
            notice.text, notice.url = f"{_amount(told)} ({stages or 'the outline'})", _link(review, told)
        yield notice


def _reminders(review: Review, duties: list[Duty]) -> Iterator[Notice]:
    today, titles = timezone.localdate(), stage_titles(review)
    for due in review.due_dates.all():
        if not (at := latest_reminder(due.day, today)):
            continue
        # Not the time now, or work that went and came back would bring the same reminder again.
        tasks = {"": max(at, due.set_at).isoformat()}
        theirs = defaultdict(list)
        for duty in duties:
            if duty.stage == due.stage:
                theirs[duty.member].append(duty)
        for member, left in theirs.items():
            when = f"{'Overdue since' if due.day < today else 'Due on'} {spelled(due.day)}"
            text, url = f"{when}: {titles[due.stage]}. Still with you: {_amount(left)}", _link(review, left)
            yield Notice(member=member, kind=Notice.Kind.DUE, part=due.stage, tasks=tasks, text=text, url=url)


def _of_authors(review: Review) -> Iterator[Notice]:
    for member in review.members.current().select_related("user", "review") if has_come(review).exists() else []:
        if threads := due_for(member):
            tasks = {
                str(entry.pk): max(datetime.combine(entry.remind_on, time(tzinfo=UTC)), entry.at).isoformat()
                for each in threads
                if (entry := each.reminder) and entry.remind_on
            }
            text = f"Write to the authors of {_named([each.label for each in threads])}"
            url = threads[0].url if len(threads) == 1 else reverse("my_work", args=[review.slug])
            yield Notice(member=member, kind=Notice.Kind.DUE, part=":authors", tasks=tasks, text=text, url=url)


def _amount(duties: list[Duty]) -> str:
    if records := sum(each.records for each in duties):
        return counted(records, "record")
    return _named(list(dict.fromkeys(each.study for each in duties)))


def _named(labels: list[str]) -> str:
    return ", ".join(labels) if len(labels) <= STUDIES_NAMED else counted(len(labels), "study", "studies")


def _link(review: Review, duties: list[Duty]) -> str:
    urls = {each.url for each in duties}
    return urls.pop() if len(urls) == 1 else reverse("my_work", args=[review.slug])
