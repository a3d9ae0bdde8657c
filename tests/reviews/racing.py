from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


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
