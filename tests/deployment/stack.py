"""The team server without Docker: docker-compose.yml's own commands and settings, as processes on 127.0.0.1.

    with Stack(webs=2) as stack:
        stack.kill("web")
        stack.start("web")

The names are postgres, redis, web, worker and proxy, and web-2, worker-2 and so on. Those further ones have data
directories of their own, which share only the uploads. Run as root, PostgreSQL runs as the user postgres.
"""

import os
import re
import shutil
import signal
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import yaml

from tests.installation import ROOT, free_port, inherited_environment

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name), default=Path())
CONTAINER_PORTS = {"postgres": 5432, "redis": 6379, "web": 8000, "proxy": 8080}


def compose_services(folder, settings):
    """The services as Compose itself reads them, with these settings in .env."""
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / "deploy").mkdir(exist_ok=True)
    config = subprocess.run(
        ["docker-compose", "config"], cwd=folder, env=inherited_environment(), capture_output=True, text=True
    )
    assert config.returncode == 0, config.stderr
    return yaml.safe_load(config.stdout.replace("$$", "$"))["services"]


class Stack:
    def __init__(self, *, webs=1, workers=1, **settings):
        """`settings` go in .env. Nothing runs until `with`, or `start`."""
        # Not pytest's folder, which the user postgres cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="concord-stack-"))
        self.folder.chmod(0o755)
        self.data = self.folder / "data"
        self.webs, self.workers = _replicas("web", webs), _replicas("worker", workers)
        self.names = ["postgres", "redis", *self.webs, *self.workers, "proxy"]
        self.ports = {name: free_port() for name in [*self.names, "http", "https"]}
        self.url = f"https://localhost:{self.ports['https']}"
        self.processes = {}
        self.configure(**settings)
        for name in ["secrets", "certificates", "data/uploads", *self.names]:
            (self.folder / name).mkdir(parents=True)
        for name in [*self.webs[1:], *self.workers[1:]]:
            (self.folder / name / "uploads").symlink_to(self.data / "uploads")

    def __enter__(self):
        try:
            self.write_secrets()
            self.start("postgres", "redis")
            self.start(*self.webs, *self.workers, "proxy")
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for name in reversed(list(self.processes)):
            self.stop(name) if name == "postgres" else self.kill(name)
        shutil.rmtree(self.folder)

    def configure(self, **settings):
        """Rewrites .env, for what is started from now on."""
        settings = {"CONCORD_HOST": self.url.removeprefix("https://"), "CONCORD_TLS": "internal", **settings}
        assert settings["CONCORD_TLS"] != "automatic", "That would ask a public authority for a certificate."
        self.services = compose_services(self.folder, settings)

    def write_secrets(self):
        subprocess.run(self._command("secrets"), env=self._environment("secrets"), check=True)

    def start(self, *names):
        """Starts them together, and returns once each passes its health check."""
        for name in names:
            assert name not in self.processes, f"{name} is running"
            (self.folder / name / "heartbeat").unlink(missing_ok=True)
            if name == "proxy":
                (self.folder / "Caddyfile").write_text(self._caddyfile())
            command, user = self._postgres() if name == "postgres" else (self._command(name), {})
            with (self.folder / f"{name}.log").open("a") as log:
                options = {"cwd": self.folder / name, "env": self._environment(name), "stdout": log, "stderr": log}
                self.processes[name] = subprocess.Popen(command, start_new_session=True, **options, **user)
        for name in names:
            deadline = time.monotonic() + 120
            while not self.is_healthy(name):
                assert self.processes[name].poll() is None, f"{name} ended:\n{self.log(name)}"
                assert time.monotonic() < deadline, f"{name} did not become healthy:\n{self.log(name)}"
                time.sleep(0.3)
        if "postgres" in names and not (created := self.folder / "database-created").exists():
            password = (self.folder / "secrets/database-password").read_text()
            address = ["--host", "127.0.0.1", "--port", str(self.ports["postgres"]), "--username", "concord"]
            subprocess.run([POSTGRES / "createdb", *address, "concord"], env={"PGPASSWORD": password}, check=True)
            created.touch()

    def stop(self, name):
        """As `docker stop` does. The PostgreSQL image asks for SIGINT, which does not wait for clients."""
        process = self.processes[name]
        process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        self.kill(name)

    def kill(self, name):
        """SIGKILL, to the process and its children. PostgreSQL's children each lead a group of their own."""
        process = self.processes.pop(name)
        children = []
        if process.poll() is None:
            process.send_signal(signal.SIGSTOP)
            children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout.split()
        for pid in [*map(int, children), -process.pid]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        process.wait()

    def is_healthy(self, name):
        if name == "proxy":  # Its own check needs BusyBox's wget, and passes before there is a certificate.
            with suppress(httpx.TransportError, FileNotFoundError), self.client() as client:
                return client.get(f"http://127.0.0.1:{self.ports['proxy']}/").is_success and bool(
                    client.get("/health/")
                )
            return False
        _, script = self._service(name)["healthcheck"]["test"]
        check = ["sh", "-c", self._native(script, name)]
        return subprocess.run(check, env=self._environment(name), capture_output=True).returncode == 0

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    @property
    def environment(self):
        """The web process's."""
        return self._environment("web")

    @property
    def ssl_context(self):
        own = self.services["proxy"]["environment"]["CONCORD_TLS"] == "files"
        authority = "certificates/certificate.pem" if own else "proxy/caddy/pki/authorities/local/root.crt"
        return ssl.create_default_context(cafile=self.folder / authority)

    def client(self, **options):
        """Connects over IPv4, where the proxy listens, and sends Origin as a browser's forms do."""
        transport = httpx.HTTPTransport(verify=self.ssl_context, local_address="127.0.0.1")
        options = {"timeout": 60, "headers": {"Origin": self.url}, **options}
        return httpx.Client(base_url=self.url, transport=transport, trust_env=False, **options)

    def run(self, *arguments):
        """As `docker compose exec web concord ...`."""
        options = {"cwd": self.folder, "env": self.environment, "capture_output": True, "text": True, "timeout": 300}
        return subprocess.run([sys.executable, ROOT / "manage.py", *arguments], **options)

    def _service(self, name):
        return self.services[name.partition("-")[0]]

    def _command(self, name):
        program, *arguments = [self._native(word, name) for word in self._service(name)["command"]]
        programs = {"concord": [sys.executable, ROOT / "manage.py"], "python": [sys.executable]}
        return [*programs.get(program, [program]), *arguments, *(["--bind", "127.0.0.1"] if name == "redis" else [])]

    def _environment(self, name):
        own = {key: self._native(value, name) for key, value in self._service(name).get("environment", {}).items()}
        path = os.pathsep.join([f"{sys.prefix}/bin", str(POSTGRES), os.environ["PATH"]])
        if name == "proxy":
            own |= dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder / name))
        return {**inherited_environment(), "PATH": path, "PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1", **own}

    def _native(self, text, name):
        """Turns a container's paths, hosts and ports into this machine's."""
        places = {
            "/data": self.folder / name if "-" in name else self.data,
            "/secrets": self.folder / "secrets",
            "/certificates": self.folder / "certificates",
            "/etc/caddy": self.folder,
            "/tmp/heartbeat": self.folder / name / "heartbeat",
            "0.0.0.0": "127.0.0.1",
            **{f"{host}:{CONTAINER_PORTS[host]}": f"127.0.0.1:{self.ports[host]}" for host in ["postgres", "redis"]},
        }
        if port := CONTAINER_PORTS.get(name.partition("-")[0]):
            places[str(port)] = self.ports[name]
        pattern = "|".join(map(re.escape, places))
        return re.sub(rf"(?<!\w)({pattern})(?!\w)", lambda found: str(places[found[0]]), text)

    def _caddyfile(self):
        text = self._native((ROOT / "deploy/Caddyfile").read_text(), "proxy")
        local = f"admin off\ndefault_bind 127.0.0.1\nhttp_port {self.ports['http']}\nhttps_port {self.ports['https']}"
        text = text.replace("admin off", local).replace("respond 204", "bind 127.0.0.1\nrespond 204")
        if len(self.webs) == 1:
            return text.replace("dynamic a web 8000", f"dynamic a 127.0.0.1 {self.ports['web']}")
        # DNS cannot give two ports.
        upstreams = " ".join(f"127.0.0.1:{self.ports[name]}" for name in self.webs)
        return re.sub(r"dynamic a web 8000 \{.*?\}", f"to {upstreams}", text, flags=re.DOTALL)

    def _postgres(self):
        """What the image's entry point does with the service's two variables."""
        folder, variables = self.folder / "postgres", self._environment("postgres")
        user = {"user": "postgres", "group": "postgres", "extra_groups": [os.getgid()]} if os.getuid() == 0 else {}
        if not (folder / "db").exists():
            if user:
                shutil.chown(folder, "postgres")
            account = ["--username", variables["POSTGRES_USER"], "--pwfile", variables["POSTGRES_PASSWORD_FILE"]]
            options = ["--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C.UTF-8", "--no-sync"]
            initdb = [POSTGRES / "initdb", "--pgdata", "db", *account, *options]
            subprocess.run(initdb, cwd=folder, stdout=subprocess.DEVNULL, check=True, **user)
        port = str(self.ports["postgres"])
        return [POSTGRES / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", ""], user


def _replicas(service, count):
    return [service, *(f"{service}-{number}" for number in range(2, count + 1))]
