"""Taking a study out of the review, and putting it back."""

from django.db import transaction
from django.utils import timezone

from reviews.history import record
from reviews.locking import lock
from reviews.models import User
from reviews.refusal import Refused
from studies.models import Study


@transaction.atomic
def exclude_study(study: Study, *, reason: str, by: User | None) -> None:
    """Its answers stay, and leave every table."""
    if not reason:
        raise Refused("Give the reason for excluding this study.")
    if Study.objects.included().filter(pk=study.pk).update(excluded_at=timezone.now(), exclusion_reason=reason):
        record(study.review, by, f"excluded {study}", about=study, reason=reason)


@transaction.atomic
def include_again(study: Study, *, by: User | None) -> None:
    if Study.objects.filter(pk=study.pk).exclude(excluded_at=None).update(excluded_at=None, exclusion_reason=""):
        record(study.review, by, f"included {study} again", about=study)


def is_untouched(study: Study) -> bool:
    """Whether nothing but its reports refers to it: it has no outline, and is not assigned."""
    relations = (each for each in Study._meta.related_objects if each.one_to_many)
    return not any(getattr(study, str(each.get_accessor_name())).exists() for each in relations)


@transaction.atomic
def remove_study(study: Study, *, by: User | None) -> None:
    """For one that was added by mistake, and so should not be listed as excluded. Its reports stay in the review."""
    lock(study.review)
    if not Study.objects.select_for_update().filter(pk=study.pk):
        return
    if not is_untouched(study):
        raise Refused(f"Work on {study} has begun, so it cannot be removed. Exclude it instead.")
    record(study.review, by, f"removed the study {study}")
    study.delete()
