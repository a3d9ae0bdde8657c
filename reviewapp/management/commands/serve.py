from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from reviewapp import environment, network, server
from reviews.commands import DatabaseCommand
from reviews.links import first_account_path


class Command(DatabaseCommand):
    help = "Starts Concord, and prints the address to open. Ctrl-C stops it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--processes", type=int, choices=range(1, 9), default=1, metavar="N", help="for pages, up to 8 (default: 1)"
        )
        parser.add_argument("--no-worker", action="store_true", help="leave long work to a separate `concord worker`")

    def handle(self, *, host: str, port: int, processes: int, no_worker: bool, **options: Any) -> None:
        address = network.free_address(host, port)
        if not settings.BASE_URL.startswith("https:"):  # Behind a proxy, this machine's addresses are no way in.
            settings.LAST_SERVED.write_text("\n".join(network.urls(host, address, port)))
        urls = environment.site_addresses(settings.LAST_SERVED)

        lines = [f"Concord is running at {' and '.join(urls)}", f"Its data is in {settings.DATA_DIR}"]
        if not address.is_loopback and urls[0].startswith("http:"):
            lines.append("Other machines can connect, without encryption: use this only on a network that you trust.")
        lines.append("Press Ctrl-C to stop.")
        if path := first_account_path():
            lines += ["", "Create the first account with this link, which works once:", urls[0] + path]
        connection.close()

        server.serve(
            address=str(address),
            port=port,
            local_address=network.local_address(address),
            processes=processes,
            with_worker=not no_worker,
            when_ready=lambda: print(*lines, sep="\n", flush=True),
        )
