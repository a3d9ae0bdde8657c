"""Finding the reviews in which something has changed, so that no write needs to say so."""

import logging
from datetime import date, timedelta

from django.db.models import Max, Model, Q
from django.utils import timezone

from consensus.models import Decision
from correspondence.models import Entry, Mark
from notices.models import Bookmark, Watch
from notices.raising import raise_notices
from reviews.models import Event, Review
from screening.models import Step

logger = logging.getLogger(__name__)

# Whatever moves a task on adds a row to one of these. Each has its path to the review.
_LOGS: dict[type[Model], str] = {
    Event: "review",
    Decision: "round__assignment__study__review",
    Step: "case__plan__review",
    Entry: "review",
    Mark: "review",
}
LEASE = timedelta(minutes=2)
REST = 10  # Times as long as a look took, so that a huge, busy review takes a tenth of one core at most.
PASS = timedelta(seconds=5)  # Other scheduled work waits meanwhile.


def refresh_notices() -> None:
    """Looks at each changed review. The others get one look a day, which brings their reminders."""
    unwatched = Review.objects.filter(watch=None).values_list("pk", flat=True)
    if watches := [Watch(review_id=pk) for pk in unwatched]:
        Watch.objects.bulk_create(watches, ignore_conflicts=True)
    for model, path in _LOGS.items():
        _note_changes(model, path)
    started = timezone.now()
    due = Watch.objects.filter(Q(is_changed=True) | Q(looked_on__lt=timezone.localdate()), rests_until__lte=started)
    for watch in list(due.filter(review__deleted_at=None).order_by("-is_changed", "rests_until")):
        if timezone.now() - started > PASS:
            break
        try:
            _look(watch)
        except Exception:
            logger.exception("The notices of review %s failed, and are next tried in %s", watch.review_id, LEASE)


def _note_changes(model: type[Model], path: str) -> None:
    """Each row is read twice, since PostgreSQL can commit a lower id after a higher one."""
    bookmark, _ = Bookmark.objects.get_or_create(table=model._meta.label_lower)
    latest = model._default_manager.aggregate(latest=Max("pk", default=0))["latest"]
    if bookmark.earlier == bookmark.latest == latest:
        return
    reviews = set(
        model._default_manager.filter(pk__gt=bookmark.earlier).order_by().values_list(path, flat=True).distinct()
    )
    Watch.objects.filter(review__in=reviews).update(is_changed=True)
    bookmark.earlier, bookmark.latest = min(bookmark.latest, latest), latest
    bookmark.save()


def _look(watch: Watch) -> None:
    started, row = timezone.now(), Watch.objects.filter(pk=watch.pk)
    unclaimed = row.filter(rests_until=watch.rests_until)
    if unclaimed.update(is_changed=False, looked_on=date.min, rests_until=started + LEASE):
        raise_notices(watch.review)
        rest = min(REST * (timezone.now() - started), LEASE)
        row.update(looked_on=timezone.localdate(started), rests_until=started + rest)
