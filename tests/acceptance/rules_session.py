"""What an open page asks after a sign-in in another tab."""

from tests.acceptance.rules import SIGNED_IN, Rule


def rules(scene):
    return [Rule("session", read=SIGNED_IN)]
