from typing import Any

import django.db.models.deletion
from django.db import migrations, models

CASCADE, SET_NULL = django.db.models.deletion.CASCADE, django.db.models.deletion.SET_NULL
KEY = "The name, folded so that case and spacing do not count."


def _fields(related_name: str) -> list[Any]:
    return [
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        ("name", models.CharField(max_length=100)),
        ("key", models.CharField(help_text=KEY, max_length=300)),
        ("definition", models.TextField(blank=True)),
        ("review", models.ForeignKey(on_delete=CASCADE, related_name=related_name, to="reviews.review")),
    ]


def _options(name: str) -> dict[str, Any]:
    unique = models.UniqueConstraint(fields=("review", "key"), name=f"one_{name}_a_name")
    return {"ordering": ["key"], "abstract": False, "constraints": [unique]}


def _link(to: str, related_name: str, **options: Any) -> Any:
    return models.ForeignKey(null=True, on_delete=SET_NULL, related_name=related_name, to=f"studies.{to}", **options)


class Migration(migrations.Migration):
    dependencies = [("studies", "0002_former_reports")]

    operations = [
        migrations.CreateModel("Category", _fields("categories"), _options("category")),
        migrations.CreateModel(
            "Construct", [*_fields("constructs"), ("category", _link("category", "constructs"))], _options("construct")
        ),
        migrations.RenameField("predictor", "category", "category_name"),
        migrations.AddField(
            "predictor", "category", _link("category", "predictors", help_text="Counts only outside a construct.")
        ),
        migrations.AddField("predictor", "construct", _link("construct", "predictors")),
        migrations.AddField("predictor", "merged_into", _link("predictor", "synonyms")),
        migrations.AddField(
            "predictor",
            "is_coined",
            models.BooleanField(default=False, help_text="Made up for a merge, and so gone once that is undone."),
        ),
        migrations.AddField(
            "predictor",
            "unlike",
            models.ManyToManyField(help_text="Spelled alike, but declared to be different.", to="studies.predictor"),
        ),
        migrations.AddConstraint(
            "predictor",
            models.CheckConstraint(condition=~models.Q(merged_into=models.F("id")), name="no_synonym_of_itself"),
        ),
    ]
