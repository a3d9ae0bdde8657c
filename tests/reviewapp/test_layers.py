import tomllib
from pathlib import Path

from django.apps import apps


def test_foreign_keys_point_down_the_layers():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    [layers] = [each["layers"] for each in project["tool"]["importlinter"]["contracts"] if each["type"] == "layers"]
    keys = [
        field
        for model in apps.get_models()
        if model._meta.app_label in layers
        for field in [*model._meta.fields, *model._meta.many_to_many]
        if field.related_model
    ]
    assert keys
    for key in keys:
        above = layers[: layers.index(key.model._meta.app_label)]
        assert key.related_model._meta.app_label not in above, key
