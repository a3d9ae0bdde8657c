"""The `concord` command, which `manage.py` also runs."""

import gc
import os
import sys
import textwrap

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from reviewapp import __version__

# An export builds a million objects that hold no cycle, and at the default of 700 they are searched again and again.
# It is set on import, since the web process and the worker import this module but do not run `main`.
gc.set_threshold(50_000)

HELP = """\
Concord: systematic reviews of clinical prediction models, by two independent reviewers.

To begin, run `concord serve` and open the link that it prints.

Commands:
{commands}

`concord COMMAND --help` lists a command's options. Django's own commands work too: `concord help --commands`.
Your data is in {data}. Set CONCORD_DATA_DIR to keep it elsewhere."""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
    try:
        if sys.argv[1:2] == ["pool"]:  # It needs no models, and loading them would take longer than pooling does.
            load_command_class("synthesis", "pool").run_from_argv(sys.argv)
            return
        django.setup()
        gc.freeze()  # What is loaded by now lives to the end, and collecting it would only delay the exit.
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(_help())
        elif sys.argv[1:] in (["version"], ["--version"]):
            print(f"Concord {__version__}")
        else:
            execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _help() -> str:
    lines = [
        textwrap.fill(
            load_command_class(app, name).help, 100, initial_indent=f"  {name:10}", subsequent_indent=" " * 12
        )
        for name, app in sorted(get_commands().items())
        if not app.startswith(("django", "allauth"))
    ]
    return HELP.format(commands="\n".join(lines), data=settings.DATA_DIR)
