"""The least of an OpenID Connect provider, on loopback. It signs in whoever `email` names, without a form."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.email = f"http://127.0.0.1:{self.server_port}", None
        self.key, self.claims_by_code = RSAKey.generate_key(auto_kid=True), {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/keys":
            self._send({"keys": [provider.key.as_dict(private=False)]})
        elif address.path == "/authorize":
            self._authorize(dict(parse_qsl(address.query)))
        else:
            paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self._send({name: provider.url + path for name, path in (paths | {"issuer": ""}).items()})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        key, claims = self.server.key, self.server.claims_by_code.pop(form["code"])
        token = jwt.encode({"alg": "RS256", "kid": key.kid}, claims, key)
        self._send({"id_token": token, "access_token": "unused", "token_type": "Bearer"})

    def _authorize(self, asked):
        provider, code, now = self.server, uuid4().hex, int(time.time())
        user = {"sub": uuid4().hex, "email": provider.email, "email_verified": True}
        token = {"iss": provider.url, "aud": asked["client_id"], "nonce": asked["nonce"]}
        provider.claims_by_code[code] = user | token | {"iat": now, "exp": now + 600}
        answer = urlencode({"code": code, "state": asked["state"]})
        self.send_response(302)
        self.send_header("Location", f"{asked['redirect_uri']}?{answer}")
        self.end_headers()

    def _send(self, value):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())
