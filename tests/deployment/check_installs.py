"""Installs from the package registry, so only .ci/run runs it."""

import subprocess
import sys
import venv

import pytest

from tests.installation import ROOT, Installation


def wheel(folder):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("concord_review-*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_install_serves_the_app_from_outside_the_checkout(tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    subprocess.run([programs / "pip", "install", "--quiet", source(tmp_path)], check=True)

    concord = Installation(tmp_path, [programs / "concord"])
    with concord.serving():
        assert 'type="password"' in concord.get("/accounts/login/").text
        assert concord.get("/static/concord/site.css").text == (ROOT / "static/concord/site.css").read_text()
        assert concord.get("/static/bootstrap/css/bootstrap.min.css").status_code == 200
