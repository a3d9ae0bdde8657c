"""Notices, mail and due dates."""

from django.utils import timezone

from notices.models import Notice
from notices.preferences import stop_path
from notices.raising import raise_notices
from tests.acceptance.rules import EVERYONE, LEAD, SIGNED_IN, THIRD, Rule


def rules(scene):
    raise_notices(scene.review)
    referral = Notice.objects.of(scene.cast.third).first()
    return [
        Rule("notices:inbox", read=SIGNED_IN),
        Rule("notices:read", write=THIRD, data={"open": referral.pk, "shown_at": timezone.now().isoformat()}),
        Rule("notices:pace", write=SIGNED_IN, data={"pace": "digest"}),
        Rule("notices:stop", [stop_path(scene.cast.ann).split("/")[-2]], EVERYONE, EVERYONE),
        Rule("notices:stop", ["mistyped"]),
        Rule("notices:due_dates", [scene.review.slug], LEAD, LEAD, {"charms": "2031-05-01"}),
    ]
