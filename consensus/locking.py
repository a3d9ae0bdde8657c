"""Every write to a study's sheets, rounds or outline first locks the study. One lock leaves no order to get wrong."""

from django.db.models import Model

from reviews.models import Role, User
from reviews.refusal import Refused
from studies.models import Study


def lock(study: Study, *stale: Model) -> None:
    """Wait for other writers, then read these objects again. Call it first in a transaction."""
    excluded_at = Study.objects.select_for_update(no_key=True).values_list("excluded_at", flat=True).get(pk=study.pk)
    if excluded_at:
        raise Refused(f"{study} is excluded from the review, so its answers cannot be changed.")
    for instance in stale:
        # Field by field, since refresh_from_db would also forget related objects that are still right.
        names = [field.attname for field in instance._meta.concrete_fields]
        fresh = type(instance)._default_manager.values_list(*names).get(pk=instance.pk)
        for name, value in zip(names, fresh, strict=True):
            setattr(instance, name, value)


def lock_as_lead(study: Study, by: User, *stale: Model) -> None:
    lock(study, *stale)
    if not study.review.members.current().filter(user=by, role=Role.LEAD).exists():
        raise Refused("Only a lead of this review can do that.")
