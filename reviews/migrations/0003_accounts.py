import hashlib

from django.apps.registry import Apps
from django.core.management import call_command
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def hash_tokens(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    invitations = apps.get_model("reviews", "Invitation").objects.using(schema_editor.connection.alias)
    for pk, token in list(invitations.values_list("pk", "digest")):
        invitations.filter(pk=pk).update(digest=hashlib.sha256(token.encode()).hexdigest())


def doubt_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Whoever joined by a link typed their own address, and nothing checked it."""
    apps.get_model("reviews", "User").objects.using(schema_editor.connection.alias).update(email_is_unproven=True)


def create_cache_table(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    call_command("createcachetable", "concord_cache", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_routines_and_deletion")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="email_is_unproven",
            field=models.BooleanField(
                default=False,
                db_default=False,
                help_text="They gave the address, and nothing shows yet that it is theirs.",
            ),
        ),
        migrations.RenameField(model_name="invitation", old_name="token", new_name="digest"),
        migrations.AlterField(
            model_name="invitation", name="digest", field=models.CharField(max_length=64, unique=True)
        ),
        migrations.AddField(
            model_name="invitation", name="seed", field=models.CharField(max_length=40, default="", db_default="")
        ),
        migrations.AddField(
            model_name="invitation",
            name="mailed_to",
            field=models.EmailField(
                max_length=254, default="", db_default="", help_text="Nobody else was shown the link."
            ),
        ),
        migrations.RunPython(create_cache_table, migrations.RunPython.noop),
        migrations.RunPython(hash_tokens, migrations.RunPython.noop),
        migrations.RunPython(doubt_addresses, migrations.RunPython.noop),
    ]
