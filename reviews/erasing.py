"""Erasing the reviews that can no longer be recovered. It names no model: the foreign keys say what belongs to one."""

import logging
import time
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import models, transaction
from django.db.models import ForeignKey, Model
from django.utils import timezone

from reviews.bulk import BATCH, batches
from reviews.deleting import recovery_limit
from reviews.models import Review, User
from reviews.stored_files import file_fields, remove_unless_named

logger = logging.getLogger(__name__)

# A row with such a key cannot outlive its target. With any other it merely lets go.
_BINDING = (models.CASCADE, models.PROTECT, models.RESTRICT, models.DO_NOTHING)
# SQLite does not queue its writers. They try again at intervals, and need a gap to get in.
_PAUSE = 0.02
Path = tuple["ForeignKey[Any, Any]", ...]


def erase_expired_reviews() -> None:
    expired = Review.objects.filter(deleted_at__lte=recovery_limit())
    for pk in list(expired.values_list("pk", flat=True)):
        with transaction.atomic():
            review = expired.select_for_update(no_key=True).filter(pk=pk).first()
            if review is None:
                continue
            # With no lead, nobody can recover what is half erased, even if the clock is put back.
            review.members.update(retired_at=timezone.now())
        try:
            _erase(review)
        except Exception:
            logger.exception("The deleted review %s is not yet wholly erased", review.slug)
        else:
            logger.info("Erased the deleted review %s", review.slug)
    User.objects.filter(is_fictional=True, memberships=None).delete()  # Each was made for one practice review.


def _erase(review: Review) -> None:
    for model, paths in reversed(_paths_to_review().items()):
        for path in paths:
            rows = model._base_manager.filter(**{"__".join([*(key.name for key in path), "pk"]): review.pk})
            for batch in batches(_referrers_first(rows.order_by())):
                _delete(model, batch)
                if len(batch) == BATCH:
                    time.sleep(_PAUSE)


def _delete(model: type[Model], pks: list[Any]) -> None:
    rows = model._base_manager.filter(pk__in=pks)
    files = [(field.storage, set(rows.values_list(field.name, flat=True))) for field in file_fields(model)]
    rows.delete()
    for storage, names in files:
        remove_unless_named(storage, names)


def _keys(model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    fields = model._meta.concrete_fields
    return [each for each in fields if isinstance(each, ForeignKey) and each.remote_field.on_delete in _BINDING]


def _paths_to_review() -> dict[type[Model], list[Path]]:
    """The chains of keys by which each model's rows belong to a review. A model follows those that it points to."""
    targets: dict[type[Model], set[type[Model]]] = {
        model: {key.remote_field.model for key in _keys(model)} - {model}
        for model in apps.get_models(include_auto_created=True)
    }
    found: dict[type[Model], list[Path]] = {Review: [()]}
    for model in TopologicalSorter(targets).static_order():
        if paths := [(key, *rest) for key in _keys(model) for rest in found.get(key.remote_field.model, [])]:
            # One chain with no optional key finds every row.
            sure = [path for path in paths if not any(key.null for key in path)]
            found[model] = [min(sure, key=len)] if sure else paths
    return found


def _referrers_first(rows: models.QuerySet[Any]) -> list[Any]:
    """Their ids, in an order that lets a batch end anywhere: a duplicate comes before the record that it points to."""
    own = [key.name for key in _keys(rows.model) if key.remote_field.model is rows.model]
    if not own:
        return list(rows.values_list("pk", flat=True))
    targets = {pk: set(others) - {pk, None} for pk, *others in rows.values_list("pk", *own)}
    return [pk for pk in TopologicalSorter(targets).static_order() if pk in targets][::-1]
