"""The Iceberg REST catalog, on a local warehouse."""
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import cycle

from ..api import Endpoint, Request
from ..deployments import BARE, REFCACHE, Refcache
from ..driver import Client, drive
from ..errors import require
from ..lab import Lab
from ..measuring import Entrant
from ..results import Run
from ..wrk import Reads
from .reads import CONNECTIONS

NAMESPACES = "/iceberg/v1/main/namespaces"
TABLES = f"{NAMESPACES}/db/tables"
SCHEMA = {"type": "struct", "fields": [{"id": 1, "name": "id", "type": "long", "required": False}]}


class Table:
    """Knows enough of its state to append as an engine does. It writes no manifest."""

    def __init__(self, name: str, location: str) -> None:
        self.path = f"{TABLES}/{name}"
        self.location = location
        self.snapshots = 0

    def append(self) -> Request:
        parent = self.snapshots or None
        self.snapshots += 1
        snapshot: dict[str, object] = {
            "snapshot-id": self.snapshots,
            "sequence-number": self.snapshots,
            "timestamp-ms": int(time.time() * 1000),
            "manifest-list": f"{self.location}/metadata/snap-{self.snapshots}.avro",
            "summary": {"operation": "append", "added-records": "100"},
        }
        if parent:
            snapshot["parent-snapshot-id"] = parent
        move: dict[str, object] = {"ref-name": "main", "type": "branch", "snapshot-id": self.snapshots}
        requirement = {"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": parent}
        updates: list[dict[str, object]] = [
            {"action": "add-snapshot", "snapshot": snapshot},
            {"action": "set-snapshot-ref", **move},
        ]
        body = {"requirements": [requirement], "updates": updates}
        return Request.of_json("POST", self.path, body)


@contextmanager
def catalog(lab: Lab, snapshots: int) -> Iterator[tuple[Refcache, list[Table]]]:
    with (
        tempfile.TemporaryDirectory(dir="/var/tmp") as folder,
        lab.own_refcache(settings={"nessie.catalog.warehouses.lake.location": folder}) as server,
        closing(server.api.connect()) as connection,
    ):
        server.api.send(Request.of_json("POST", NAMESPACES, {"namespace": ["db"]})).json()
        tables = []
        for index in range(lab.size(1000)):
            create = Request.of_json("POST", TABLES, {"name": f"t{index}", "schema": SCHEMA})
            created = server.api.send_on(connection, create).json()
            tables.append(Table(f"t{index}", created["metadata"]["location"]))
            for _ in range(snapshots):
                server.api.send_on(connection, tables[-1].append()).json()
        yield server, tables


def load_table(lab: Lab) -> None:
    """Iceberg REST loads of 1,000 tables with 3 snapshots each, beside the bare route."""
    work = "Load a table (REST)"
    with catalog(lab, snapshots=3) as (server, tables):
        requests = [Request("GET", table.path) for table in tables]
        loads = Reads(
            server.api, requests, lambda at, body: body["metadata"]["location"] == tables[at].location
        )
        entrants = [Entrant(server, loads)]
        if not lab.options.alone:
            bare = lab.bare()
            with bare.awake():
                bare.api.send(Request("PUT", "/answer/200", server.api.send(requests[0]).body)).json()
            entrants.append(Entrant(bare, Reads(bare.api, [Request("GET", "/route")], loads.is_right)))
        figures = lab.compare(work, entrants, CONNECTIONS)
        if BARE in figures:
            share = 100 * figures[REFCACHE].median / figures[BARE].median
            lab.target(f"{work}, against the bare route", share, "at least", 80, "%")
        before = calls(server)
        count = loads(CONNECTIONS, lab.options.seconds).requests
        claim = f"Queries and storage calls during {count:,} cached loads"
        lab.target(claim, calls(server) - before, "at most", 0, "")


def calls(server: Refcache) -> float:
    return server.data_queries() + server.metric("refcache_storage_calls_seconds_count")


def appends(api: Endpoint, tables: list[Table], writers: int, seconds: int) -> Run:
    def write(own: list[Table]) -> Client:
        for table in cycle(own):
            response = yield table.append()
            require(response.status == 200, f"An append failed: {response.body[:400]!r}")

    # A writer prepares its next append before it learns that the time is up.
    for table in tables:
        table.snapshots = api.get(table.path)["metadata"]["last-sequence-number"]
    return drive([(api, write(tables[index::writers])) for index in range(writers)], seconds)


def commit_table(lab: Lab) -> None:
    """Iceberg REST appends by 1 and by 16 writers, each to tables of its own."""
    with catalog(lab, snapshots=0) as (server, tables):
        entrant = Entrant(server, lambda count, seconds: appends(server.api, tables, count, seconds))
        lab.compare("Append (REST), 1 writer", [entrant], 1)
        lab.compare("Append (REST), 16 writers", [entrant], min(16, len(tables)))
