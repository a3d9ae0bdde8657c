import os
import re
import signal
import socket

import pytest

from tests.installation import Installation


@pytest.fixture(scope="module")
def concord(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("concord"))


def test_first_start_prints_a_working_link_and_no_warning(tmp_path):
    concord = Installation(tmp_path)
    with concord.serving() as server:
        link = next(line for line in server.stdout if line.startswith("http")).strip()
        assert link.startswith(concord.url)
        assert "new-password" in concord.get(link.removeprefix(concord.url)).text
        assert concord.get("/static/concord/site.css").status_code == 200
        assert concord.wait_for_job("count", to=2) == "/?counted=2"
        server.terminate()
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)


@pytest.mark.parametrize(
    "stop",
    [lambda server: os.killpg(server.pid, signal.SIGINT), lambda server: server.kill()],
    ids=["ctrl-c", "kill"],
)
def test_stopping_the_server_leaves_no_process_behind(concord, stop):
    with concord.serving() as server:
        concord.wait_for_job("count", to=1)
        stop(server)
        # Every child holds the pipes, so they close only when the last has gone.
        assert "Traceback" not in server.communicate(timeout=60)[1]


def test_worker_that_dies_is_replaced(concord):
    with concord.serving():
        concord.wait_for_job("die", to_the_end=False)
        assert concord.wait_for_job("count", to=1) == "/?counted=1"


def test_busy_port_gets_one_message(concord):
    with socket.create_server(("127.0.0.1", 0)) as other:
        result = concord.run("serve", "--port", str(other.getsockname()[1]))
    assert result.returncode == 1
    assert re.fullmatch(r"CommandError: Port \d+ is in use\..*\n", result.stderr)


def test_https_address_is_the_only_outside_host_and_makes_cookies_secure(tmp_path):
    concord = Installation(tmp_path, CONCORD_BASE_URL="https://concord.example.org")
    with concord.serving() as server:
        assert "https://concord.example.org" in server.greeting
        proxied = {"X-Forwarded-Proto": "https"}
        assert "Secure" in concord.get("/accounts/login/", Host="concord.example.org", **proxied).headers["Set-Cookie"]
        assert concord.get("/accounts/login/", Host="elsewhere.example.org", **proxied).status_code == 400


def test_damaged_database_gets_one_message(tmp_path):
    concord = Installation(tmp_path)
    concord.data.mkdir()
    (concord.data / "concord.sqlite3").write_text("This is not a database. " * 100)
    result = concord.run("serve", "--port", str(concord.port))
    assert (result.returncode, result.stderr) == (
        1,
        "CommandError: The database cannot be opened: file is not a database\n",
    )


def test_unusable_data_directory_gets_one_message(tmp_path):
    concord = Installation(tmp_path)
    concord.data.write_text("A file")
    result = concord.run("serve", "--port", str(concord.port))
    assert result.returncode == 1
    assert re.fullmatch(r"CONCORD_DATA_DIR: .* cannot be used as a folder: .*\n", result.stderr)


def test_help_lists_concords_commands_and_not_djangos(concord):
    listed = re.findall(r"^  (\w+) ", concord.run("--help").stdout, re.MULTILINE)
    assert "serve" in listed
    assert "makemigrations" not in listed
