"""Iceberg tables behind the REST protocol, and appends to them."""
import time
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from .api import Endpoint, Request
from .deployments import Catalog
from .driver import Client, drive
from .errors import require
from .results import Run
from .wrk import Reads

SCHEMA = {"type": "struct", "fields": [{"id": 1, "name": "id", "type": "long", "required": False}]}


@dataclass
class Table:
    """Knows enough of its state to append as an engine does. It writes no manifest."""

    path: str
    location: str
    snapshots: int = 0

    def append(self) -> Request:
        """Raise `snapshots` once it has landed."""
        return self.append_to(self.snapshots or None, self.snapshots + 1)

    def append_to(self, parent: int | None, new: int) -> Request:
        snapshot: dict[str, object] = {
            "snapshot-id": new,
            "sequence-number": self.snapshots + 1,
            "timestamp-ms": int(time.time() * 1000),
            "manifest-list": f"{self.location}/metadata/snap-{new}.avro",
            "summary": {"operation": "append", "added-records": "100"},
            "schema-id": 0,
        }
        if parent:
            snapshot["parent-snapshot-id"] = parent
        requirement = {"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": parent}
        updates: list[dict[str, object]] = [
            {"action": "add-snapshot", "snapshot": snapshot},
            {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": new},
        ]
        return Request.of_json("POST", self.path, {"requirements": [requirement], "updates": updates})


def create_tables(server: Catalog, namespace: str, count: int, snapshots: int) -> list[Table]:
    """One after another: under several loaders, Nessie now and then refuses a valid append."""
    namespaces = f"{server.iceberg_root}/namespaces"
    path = f"{namespaces}/{namespace}/tables"
    tables = []
    with server.awake(), closing(server.api.connect()) as connection:
        server.api.send_on(connection, Request.of_json("POST", namespaces, {"namespace": [namespace]})).json()
        for name in (f"t{index}" for index in range(count)):
            request = Request.of_json("POST", path, {"name": name, "schema": SCHEMA, "stage-create": False})
            created = server.api.send_on(connection, request).json()
            table = Table(f"{path}/{name}", created["metadata"]["location"])
            while table.snapshots < snapshots:
                server.api.send_on(connection, table.append()).json()
                table.snapshots += 1
            tables.append(table)
    return tables


def loads(endpoint: Endpoint, tables: list[Table]) -> Reads:
    def is_right(position: int, answer: Any) -> bool:
        table, metadata = tables[position], answer["metadata"]
        return (metadata["location"], metadata["current-snapshot-id"]) == (table.location, table.snapshots)

    return Reads(endpoint, [Request("GET", table.path) for table in tables], is_right)


@dataclass
class Appends:
    """Writers that each append to tables of their own."""

    endpoint: Endpoint
    tables: list[Table]
    per_second: float = 0

    def __call__(self, writers: int, seconds: int) -> Run:
        clients = [(self.endpoint, self._write(self.tables[at::writers])) for at in range(writers)]
        return drive(clients, seconds, self.per_second)

    @staticmethod
    def _write(own: list[Table]) -> Client:
        # The shortest first, so that tables grow evenly over many runs.
        for table in cycle(sorted(own, key=lambda each: each.snapshots)):
            response = yield table.append()
            require(response.status in (200, 429, 503), f"An append failed: {response.body[:400]!r}")
            table.snapshots += response.status == 200
