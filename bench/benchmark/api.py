"""A plain HTTP client for setting up, checking answers and timing single requests."""
import http.client
import json
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from .errors import require

TREES = "/api/v2/trees"


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: bytes = b""

    @staticmethod
    def of_json(method: str, path: str, body: object) -> "Request":
        return Request(method, path, json.dumps(body).encode())


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes

    def json(self, status: int = 200) -> Any:
        require(self.status == status, f"Expected {status}, got {self.status}: {self.body[:400]!r}")
        return json.loads(self.body) if self.body else None


@dataclass
class Endpoint:
    host: str
    port: int
    headers: dict[str, str] = field(default_factory=dict)
    """Sent with every request, by the load generators too: a bearer token, for example."""

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.host, self.port, timeout=120)

    def headers_for(self, request: Request) -> dict[str, str]:
        return self.headers | ({"Content-Type": "application/json"} if request.body else {})

    def send_on(self, connection: http.client.HTTPConnection, request: Request) -> Response:
        connection.request(
            request.method, request.path, request.body or None, self.headers_for(request)
        )
        response = connection.getresponse()
        return Response(response.status, response.read())

    def send(self, request: Request) -> Response:
        with closing(self.connect()) as connection:
            return self.send_on(connection, request)

    def get(self, path: str) -> Any:
        return self.send(Request("GET", path)).json()

    def tip(self, ref: str) -> str:
        return str(self.get(f"{TREES}/{ref}")["reference"]["hash"])


def create_ref(name: str, kind: str, commit: str) -> Request:
    source = {"type": "DETACHED", "hash": commit}
    return Request.of_json("POST", f"{TREES}?name={name}&type={kind}", source)


def commit(branch: str, expected: str, operations: list[object]) -> Request:
    body = {"commitMeta": {"message": "benchmark"}, "operations": operations}
    return Request.of_json("POST", f"{TREES}/{branch}@{expected}/history/commit", body)


def merge(target: str, expected: str, source: str, source_tip: str) -> Request:
    body = {"fromRefName": source, "fromHash": source_tip}
    return Request.of_json("POST", f"{TREES}/{target}@{expected}/history/merge", body)


def force_transplant(target: str, expected: str, source: str, hashes: list[str]) -> Request:
    body = {"fromRefName": source, "hashesToTransplant": hashes, "defaultKeyMergeMode": "FORCE"}
    return Request.of_json("POST", f"{TREES}/{target}@{expected}/history/transplant", body)


def get_contents(ref: str, keys: list[str]) -> Request:
    body = {"requestedKeys": [{"elements": key.split(".")} for key in keys]}
    return Request.of_json("POST", f"{TREES}/{ref}/contents", body)
