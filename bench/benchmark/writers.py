"""Commit load: writers that each update tables of their own on one branch."""
import itertools
import re

from . import api
from .api import TREES, Endpoint, Request
from .driver import Client, drive
from .errors import require
from .results import Run
from .tables import Tables, metadata_location, put_table

HASH = re.compile(rb'"hash"\s*:\s*"([0-9a-f]{64})"')
SNAPSHOT_MARK = 987654321987654321

# Never repeated in a run: objects are stored by content, so a repeat would cost nothing to store.
_snapshots = itertools.count(1)


class Writers:
    """Writers are dealt out over the endpoints. Each expects the hash of its own last commit."""

    def __init__(self, endpoints: list[Endpoint], tables: Tables) -> None:
        self.tables = tables.fork(endpoints[0])
        self._endpoints = endpoints
        self._acknowledged: dict[str, int] = {}
        # Encoded once, so that the driver takes little processor time from the server.
        self._bodies = {
            key: api.commit(
                "", "", [put_table(key, metadata_location(key), SNAPSHOT_MARK, id_)]
            ).body.replace(b"%d" % SNAPSHOT_MARK, b"%d")
            for key, id_ in tables.ids.items()
        }

    def __call__(self, connections: int, seconds: int) -> Run:
        return self.run(connections, seconds=seconds)

    def run(
        self,
        writers: int,
        seconds: float = float("inf"),
        commits: int | None = None,
        per_second: float = 0,
    ) -> Run:
        tip = self._endpoints[0].tip(self.tables.branch)
        keys = list(self._bodies)
        clients = []
        for index in range(writers):
            share = None if commits is None else len(range(index, commits, writers))
            endpoint = self._endpoints[index % len(self._endpoints)]
            clients.append((endpoint, self._write(keys[index::writers], tip, share)))
        run = drive(clients, seconds, per_second)
        self._check_stored()
        return run

    def _write(self, keys: list[str], expected: str, commits: int | None) -> Client:
        for key in itertools.islice(itertools.cycle(keys), commits):
            snapshot = next(_snapshots)
            path = f"{TREES}/{self.tables.branch}@{expected}/history/commit"
            response = yield Request("POST", path, self._bodies[key] % snapshot)
            if response.status == 200:
                expected = HASH.findall(response.body)[0].decode()
                self._acknowledged[key] = snapshot
            else:
                # A failed commit may have landed all the same.
                self._acknowledged.pop(key, None)

    def _check_stored(self) -> None:
        require(self._acknowledged, "No commit succeeded.")
        request = api.get_contents(self.tables.branch, list(self._acknowledged))
        stored = {
            ".".join(each["key"]["elements"]): each["content"]["snapshotId"]
            for each in self._endpoints[0].send(request).json()["contents"]
        }
        require(stored == self._acknowledged, "A table lacks its last acknowledged commit.")
        self._acknowledged.clear()
