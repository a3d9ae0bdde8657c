from argparse import ArgumentParser
from typing import Any

from reviews.accounts import clear_second_factor, existing_account
from reviews.closing import close_account, reopen_account
from reviews.commands import DatabaseCommand
from reviews.refusal import Refused


class Command(DatabaseCommand):
    help = "Closes or reopens an account, or turns off its two-factor sign-in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["close", "reopen", "clear-2fa"])
        parser.add_argument("email", metavar="EMAIL", help="the address that the person signs in with")
        parser.add_argument("--successor", metavar="EMAIL", help="with close: who leads the reviews that only they led")
        parser.add_argument("--free-address", action="store_true", help="with close: let a new account use the address")

    def handle(
        self, *args: Any, action: str, email: str, successor: str | None, free_address: bool, **options: Any
    ) -> None:
        user = existing_account(email)
        if action == "close":
            close_account(user, successor=existing_account(successor) if successor else None, free_address=free_address)
            self.stdout.write(f"The account of {email} is closed, and signed out everywhere. Its work is kept.")
        elif successor or free_address:
            raise Refused("--successor and --free-address go only with close.")
        elif action == "reopen":
            reopen_account(user)
            self.stdout.write(f"The account is open. `concord invite {user.email}` gives a link to set its password.")
        else:
            clear_second_factor(user)
            self.stdout.write(f"Two-factor sign-in is off for {user.email}. They can turn it on under Your account.")
