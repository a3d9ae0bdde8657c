"""A small OpenID Connect provider on 127.0.0.1, at which `person` is always signed in."""

import base64
import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

import jwt


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider = self.server
        path, _, query = self.path.partition("?")
        if path == "/authorize":
            asked = provider.asked = dict(parse_qsl(query))
            answer = {"code": "granted"} if provider.person else {"error": "access_denied"}
            self.reply(302, {}, Location=f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}")
        elif path == "/userinfo":
            self.reply(200, provider.person)
        else:
            paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
            urls = {name: f"{provider.url}/{each}" for name, each in (paths | {"jwks_uri": "keys"}).items()}
            self.reply(200, urls | {"issuer": provider.url})

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        if (challenge.decode(), form["client_secret"]) != (provider.asked["code_challenge"], "hush"):
            self.reply(400, {"error": "invalid_grant"})
            return
        claims = provider.person | {"iss": provider.url, "aud": provider.audience, "exp": int(time.time()) + 60}
        key = jwt.PyJWK({"kty": "oct", "k": "k" * 44})
        self.reply(200, {"access_token": "access", "id_token": jwt.encode(claims, key)})

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@contextmanager
def identity_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        provider.url, provider.audience = f"http://127.0.0.1:{provider.server_port}", "concord"
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        try:
            yield provider
        finally:
            provider.shutdown()
