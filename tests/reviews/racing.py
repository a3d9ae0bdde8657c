from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from reviews.refusal import Refused


def race(*acts):
    """What each act returns, when all start at once on connections of their own."""
    start = Barrier(len(acts))

    def run(act):
        try:
            start.wait()
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return list(pool.map(run, acts))


def refusal_of(act, *args, **details):
    """The message with which it is refused, or "" if it is done."""
    try:
        act(*args, **details)
    except Refused as refusal:
        return str(refusal)
    return ""


def succeeds(act, *args, **details):
    return not refusal_of(act, *args, **details)
