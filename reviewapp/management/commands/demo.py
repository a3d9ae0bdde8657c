from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from reviewapp.examples.catalogue import add_examples, copies_of
from reviews.accounts import account_for
from reviews.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Adds the example reviews, creating the lead's account if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lead", metavar="EMAIL", required=True, help="the address of the person who leads them")

    def handle(self, *args: Any, lead: str, **options: Any) -> None:
        user = account_for(lead)
        added = add_examples(user)
        for review in copies_of(user).values():
            outcome = "Added" if review in added else f"{user.email} already has"
            self.stdout.write(f"{outcome} {review.slug}: {settings.BASE_URL}{review.get_absolute_url()}")
        if not user.has_usable_password():
            call_command("invite", "--", user.email, stdout=self.stdout)
