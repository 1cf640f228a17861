"""An OpenID Connect issuer on loopback, whose RS256 tokens openssl signs."""
import base64
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .programs import output_of

AUDIENCE = "catalog"
KEY_ID = "benchmark"


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


@dataclass(frozen=True)
class Issuer:
    url: str
    key: Path

    def token(self, name: str, roles: list[str]) -> str:
        now = int(time.time())
        header: dict[str, object] = {"alg": "RS256", "typ": "JWT", "kid": KEY_ID}
        claims: dict[str, object] = {"iss": self.url, "aud": AUDIENCE, "sub": name}
        parts = [header, claims | {"groups": roles, "iat": now, "exp": now + 24 * 3600}]
        text = ".".join(encode(json.dumps(part).encode()) for part in parts)
        command = ["openssl", "dgst", "-sha256", "-sign", str(self.key)]
        return f"{text}.{encode(subprocess.check_output(command, input=text.encode()))}"


@contextmanager
def running_issuer() -> Iterator[Issuer]:
    documents: dict[str, object] = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path in documents else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(documents.get(self.path)).encode())

        def log_message(self, format: str, *args: object) -> None:
            """Requests would clutter the report."""

    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        issuer = Issuer(f"http://127.0.0.1:{server.server_port}", Path(folder) / "key.pem")
        output_of("openssl", "genrsa", "-f4", "-out", issuer.key, "2048")
        modulus = output_of("openssl", "rsa", "-in", issuer.key, "-noout", "-modulus")
        numbers = {"n": encode(bytes.fromhex(modulus.removeprefix("Modulus="))), "e": "AQAB"}
        documents["/keys"] = {"keys": [{"kty": "RSA", "use": "sig", "kid": KEY_ID} | numbers]}
        documents["/.well-known/openid-configuration"] = {
            "issuer": issuer.url,
            "jwks_uri": f"{issuer.url}/keys",
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield issuer
        finally:
            server.shutdown()
