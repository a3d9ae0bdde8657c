from typing import Any

from django.db import migrations

from studies.names import fold


def _enter_categories(apps: Any, editor: Any) -> None:
    categories = apps.get_model("studies", "Category").objects
    for predictor in apps.get_model("studies", "Predictor").objects.exclude(category_name=""):
        name = predictor.category_name
        predictor.category, _ = categories.get_or_create(
            review_id=predictor.review_id, key=fold(name), defaults={"name": name}
        )
        predictor.save()


class Migration(migrations.Migration):
    """On its own, since PostgreSQL alters no table that has deferred checks waiting."""

    dependencies = [("studies", "0003_codebook")]

    operations = [migrations.RunPython(_enter_categories)]
