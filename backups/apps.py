from typing import Any

from django.apps import AppConfig, apps
from django.core.management import CommandError
from django.db.models.signals import pre_migrate

from reviews.refusal import Refused


class BackupsConfig(AppConfig):
    name = "backups"

    def ready(self) -> None:
        # The signal is sent once for each app that has models.
        pre_migrate.connect(_before_migrating, sender=apps.get_app_config("reviews"))


def _before_migrating(*, plan: list[object], **_: Any) -> None:
    from backups.automatic import back_up_before_migrating

    if not plan:
        return
    try:
        back_up_before_migrating()
    except (Refused, OSError) as error:
        raise CommandError(
            f"The database was not upgraded, because it could not be backed up first. {error} "
            "Put that right, or set CONCORD_BACKUP_DIR to another folder, and start again."
        ) from error
