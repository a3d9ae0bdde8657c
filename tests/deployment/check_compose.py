"""Runs the compose file's own commands without Docker. It needs PostgreSQL and Redis, so only .ci/run runs it."""

import os
import subprocess
import sys

import yaml

from tests.installation import ROOT, Installation

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def command_of(service, folder):
    program, *arguments = SERVICES[service]["command"]
    assert program == "concord"
    return [argument.replace("/tmp/", f"{folder}/") for argument in arguments]


def is_healthy(service, folder, port):
    _, script = SERVICES[service]["healthcheck"]["test"]
    script = script.replace("/tmp/", f"{folder}/").replace(":8000", f":{port}")
    path = os.pathsep.join([f"{sys.prefix}/bin", os.defpath])
    return subprocess.run(["sh", "-c", script], env={"PATH": path}).returncode == 0


def test_web_and_worker_do_a_job_through_postgresql_and_redis(tmp_path):
    services = {name: os.environ[name] for name in ["CONCORD_DATABASE_URL", "CONCORD_REDIS_URL"]}
    assert services.keys() <= SERVICES["web"]["environment"].keys()
    concord = Installation(tmp_path, **services)

    with concord.serving(*command_of("web", tmp_path)):
        assert is_healthy("web", tmp_path, concord.port)
        assert not is_healthy("worker", tmp_path, concord.port)
        with concord.running(*command_of("worker", tmp_path)):
            assert concord.wait_for_job("count", to=5) == "/?counted=5"
            assert is_healthy("worker", tmp_path, concord.port)

    assert not (concord.data / "concord.sqlite3").exists()
    assert not any((concord.data / "queue").iterdir())
