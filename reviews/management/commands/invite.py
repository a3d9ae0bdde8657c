from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from reviews.accounts import account_for, password_path
from reviews.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Creates the account if it is new, and prints a one-time link to set its password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", metavar="EMAIL", help="the address that the person signs in with")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        user = account_for(email)
        if user.email_is_unproven:
            self.stdout.write(f"{user} gave this address, and has not confirmed it. Give the link only to them.")
        hours = settings.PASSWORD_RESET_TIMEOUT // 3600
        self.stdout.write(f"This link sets the password of {user.email}. It works once, within {hours} hours:")
        self.stdout.write(settings.BASE_URL + password_path(user))
