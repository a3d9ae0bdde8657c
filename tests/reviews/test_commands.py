import pytest
from django.core.management import CommandError, call_command

from reviews.commands import DatabaseCommand
from reviews.refusal import Refused


class Refusing(DatabaseCommand):
    def handle(self, **options):
        raise Refused("There is no such review.")


def test_refusal_ends_a_command_with_its_message(db):
    with pytest.raises(CommandError, match=r"^There is no such review\.$"):
        call_command(Refusing())
