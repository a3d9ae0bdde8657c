"""Taking a study out of the review, and putting it back."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from references.models import Report
from reviews.history import record
from reviews.locking import lock
from reviews.models import User
from reviews.refusal import Refused
from studies.models import Study

NO_REPORT = "Its report is no longer included."
SAME_STUDY = "Same study as "


def absorbed() -> QuerySet[Study]:
    """Those whose last report was linked to another study."""
    return Study.objects.filter(reports=None, former_reports__isnull=False, exclusion_reason__startswith=SAME_STUDY)


def check_has_own_reports(study: Study) -> None:
    if absorbed().filter(pk=study.pk).exists():
        raise Refused(f"The report of {study} is linked to another study. Split it off there to bring {study} back.")


def only_here(study: Study) -> QuerySet[Report]:
    """Its reports that screening included, and that no other study has."""
    others = study.review.studies.exclude(pk=study.pk)
    return study.reports.screened_in().exclude(studies__in=others)


@transaction.atomic
def exclude_study(study: Study, *, reason: str, by: User | None) -> None:
    """Its answers stay, and leave every table."""
    lock(study.review)
    if not reason:
        raise Refused("Give the reason for excluding this study.")
    if Study.objects.included().filter(pk=study.pk).update(excluded_at=timezone.now(), exclusion_reason=reason):
        record(study.review, by, f"excluded {study}", about=study, reason=reason)


@transaction.atomic
def include_again(study: Study, *, by: User | None) -> None:
    lock(study.review)
    check_has_own_reports(study)
    if 0 < study.reports.held_back().count() == study.reports.count():
        raise Refused(f"Screening has not included the report of {study}. Include its full text there first.")
    reinstate(study, by=by)


def reinstate(study: Study, *, by: User | None) -> None:
    """For when its report has come back. The caller holds the review's lock."""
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
    if only_here(study).exists():
        raise Refused(f"Screening included the report of {study}, so it cannot be removed. Exclude it instead.")
    discard(study, by=by)


def discard(study: Study, *, by: User | None) -> None:
    """For an untouched study whose reports need it no longer. The caller holds the review's lock."""
    record(study.review, by, f"removed the study {study}")
    study.delete()
