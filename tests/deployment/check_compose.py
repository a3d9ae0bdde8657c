"""The compose file's processes, run without Docker. They need PostgreSQL, Redis and Caddy, so .ci/run runs this."""

import io
import re
import subprocess
import zipfile

import pytest

from tests.acceptance.visitor import words
from tests.deployment.remote import RemoteVisitor, eventually
from tests.deployment.stack import Stack, compose_services

PASSWORD = "an unlikely phrase"
RECORDS = """\
TY  - JOUR
TI  - A fictional model of relapse in remission
AU  - Example, Ada
PY  - 2020
ER  -

TY  - JOUR
TI  - Imaginary tides and their tables
AU  - Sample, Ben
PY  - 2011
ER  -
"""


@pytest.fixture(scope="module")
def stack():
    """Four of Concord's processes start together on an empty database, so all four try to migrate it."""
    with Stack(webs=2, workers=2, CONCORD_FROM_DOTENV="passed on") as running:
        yield running


def health(stack):
    with stack.client() as client:
        response = client.get("/health/")
    return response.status_code, response.json()


def sign_up(stack, link, name):
    visitor = RemoteVisitor(stack)
    visitor.open(link).press("Create account", name=name, email=f"{name.lower()}@example.org", password=PASSWORD)
    return visitor


def screen(visitor, url, wanted):
    """Includes the records whose card says `wanted`, and gives how many there were to screen."""
    visitor.open(url)
    cards = visitor.post(f"{url}turn/", {"want": 5}, came_from=url, by_script=True).json()["cards"]
    for card in cards:
        vote = {"case": card["id"], "ballot": "include" if wanted in card["html"] else "exclude", "want": 0}
        assert visitor.post(f"{url}turn/", vote, came_from=url, by_script=True).status_code == 200
    return len(cards)


def test_a_review_goes_from_import_to_export_through_two_web_processes_and_two_workers(stack):
    link = eventually(lambda: re.search(r"https://\S+/accounts/first/\S+", stack.log("web")))[0]
    lead = sign_up(stack, link, "Lead")
    review = lead.open("/").follow("New review").press("Create", title="A fictional review", population="Adults").url
    review = re.search(r"/r/[^/]+/", review)[0]
    links = [
        lead.open(f"{review}team/").press("Make a link").root.find(".//input[@readonly]").get("value") for _ in "ab"
    ]
    ann, bob = sign_up(stack, links[0], "Ann"), sign_up(stack, links[1], "Bob")

    # The worker with a data directory of its own reads the upload, and the other imports it.
    searches = f"{review}records/searches/"
    stack.stop("worker")
    lead.post(f"{searches}upload/", {}, files={"files": ("found.ris", RECORDS)}, came_from=searches, by_script=False)
    page = lead.open_until(searches, "Import 2 records")
    stack.start("worker")
    stack.stop("worker-2")
    sources = {each.get("name"): "MEDLINE" for each in page.root.iter("input") if "source" in each.get("name", "")}
    page.press("Import 2 records", **sources)
    lead.open_until(searches, "2 found")
    stack.start("worker-2")

    for stage, count in {"abstracts": 2, "full-texts": 1}.items():
        assert [screen(each, f"{review}screening/{stage}/", "relapse") for each in (ann, bob)] == [count, count]

    page = lead.open(review).follow("Studies").follow("Assign")
    people = {words(each): each.get("value") for each in page.root.iter("option")}
    modes = {"charms-mode": "dual", "probast-mode": "later"}
    page.press("Assign", who="named", first=people["Ann"], second=people["Bob"], **modes)
    study = ann.open(review).follow("Studies").follow("Example 2020")
    study.press("With or without an internal")
    for visitor, country in [(ann, "Ruritania"), (bob, "Freedonia")]:
        sheet = visitor.open(study.url).follow("Extract")
        assert sheet.answer("country", country).status_code == 200
        page = sheet.follow("Look over and submit").press("Submit")

    assert page.press("Ruritania", page.card("Freedonia")).status == 200
    stack.kill("web-2")
    page = study.reload().follow("Sign off")
    stack.start("web-2")  # Debian's Caddy loses a POST's body when it retries: caddyserver/caddy#7546.
    assert page.press("Sign off").status == 200

    tables = lead.open(review).follow("Write-up")
    (button,) = tables.root.findall(f".//form[@action='{review}tables/archive/']//button")
    job = tables.press(words(button)).url
    archive = eventually(lambda: re.search(r'href="([^"]*/tables/archive/\d+/)"', lead.open(job).response.text))[1]
    for _ in stack.webs:  # They take turns.
        with zipfile.ZipFile(io.BytesIO(lead.open(archive).response.content)) as files:
            assert any(b"Ruritania" in files.read(name) for name in files.namelist() if name.endswith(".csv"))

    for name in stack.webs:
        assert re.search(rf"GET {review}\S* 200 \d+ms user=\d", stack.log(name))
    for name in stack.workers:
        assert re.search(r"Job \S+ \(\S+\) started(?s:.*)ended: done", stack.log(name))
    logs = "".join(stack.log(name) for name in stack.names)
    secrets = [path.read_text() for path in (stack.folder / "secrets").iterdir()]
    for private in ["Ruritania", PASSWORD, *secrets, *(each.split("/")[-2] for each in links)]:
        assert private not in logs
    assert not list(stack.folder.glob("*/concord.sqlite3")) + list(stack.folder.glob("*/queue/*"))


def test_the_deployment_checks_find_nothing(stack):
    result = stack.run("check", "--deploy", "--fail-level", "WARNING")
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


def test_settings_in_dotenv_reach_web_and_worker(stack):
    for name in ["web", "worker"]:
        assert stack.services[name]["environment"]["CONCORD_FROM_DOTENV"] == "passed on"


def test_plain_http_leads_to_https_which_browsers_are_told_to_keep_to(stack):
    with stack.client() as client:
        redirect = client.get(f"http://localhost:{stack.ports['http']}/accounts/login/")
        assert redirect.headers["Location"].startswith("https://localhost")
        assert "max-age=31536000" in client.get("/accounts/login/").headers["Strict-Transport-Security"]


def test_redis_asks_for_its_password(stack):
    assert (
        b"NOAUTH" in subprocess.run(["redis-cli", "-p", str(stack.ports["redis"]), "ping"], capture_output=True).stdout
    )


def test_without_redis_the_server_is_degraded_and_its_containers_stay_healthy(stack):
    stack.stop("redis")
    status, states = health(stack)
    assert (status, states["status"], states["redis"]) == (200, "degraded", "down")
    assert stack.is_healthy("web")
    stack.start("redis")
    assert health(stack)[1]["status"] == "ok"


def test_pages_say_when_the_database_is_away_and_work_as_soon_as_it_is_back(stack):
    visitor = RemoteVisitor(stack)
    visitor.open(stack.run("invite", "cat@example.org").stdout.split()[-1]).press("", name="Cat", password=PASSWORD)
    stack.stop("postgres")
    response = visitor.client.get("/")
    assert (response.status_code, "cannot use its database" in response.text) == (503, True)
    assert health(stack)[0] == 503
    assert not stack.is_healthy("web")
    stack.start("postgres")
    assert {visitor.client.get("/").status_code for _ in range(20)} == {200}


def test_with_no_web_process_the_proxy_says_so_and_logs_no_link(stack):
    for name in stack.webs:
        stack.stop(name)
    with stack.client() as client:
        response = client.get("/join/private-token/", headers={"Referer": f"{stack.url}/join/private-token/"})
    stack.start(*stack.webs)
    assert (response.status_code, "not answering" in response.text) == (503, True)
    assert "private-token" not in stack.log("proxy")


def test_an_installation_keeps_its_own_certificate_password_and_secret_key():
    stack = Stack(CONCORD_TLS="files", CONCORD_DATABASE_PASSWORD="concord")
    (stack.data / "secret-key").write_text(key := "the key from before " * 3 + ".")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    command = ["openssl", *request.split(), "-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run(command, cwd=stack.folder / "certificates", capture_output=True, check=True)
    with stack:
        assert health(stack)[0] == 200
        show = "from django.conf import settings as s; print(s.DATABASES['default']['PASSWORD'], s.SECRET_KEY)"
        assert stack.run("shell", "--no-imports", "--command", show).stdout == f"concord {key}\n"


def test_only_the_proxy_publishes_ports_and_every_service_is_confined(tmp_path):
    services = compose_services(tmp_path, {"CONCORD_HOST": "concord.example.org"})
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["secrets"]
    for service in services.values():
        assert "user" in service or "build" in service
        assert service["cap_drop"] == ["ALL"]
        assert "max-size" in service["logging"]["options"]


def test_a_missing_host_name_is_named(tmp_path):
    with pytest.raises(AssertionError, match="CONCORD_HOST=concord"):
        compose_services(tmp_path, {})
