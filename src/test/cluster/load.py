"""Commits with PyIceberg and reads each commit back, until its input ends.

Arguments: the catalog's URL, and perhaps a key. Prints a line for each event:
"committed", "fresh", "stale: ..." or "failed: ...".
"""

import contextlib
import json
import select
import socket
import ssl
import sys
import time
import urllib.parse
import urllib.request
import uuid
import warnings
from collections.abc import Callable

import pyarrow
from pyiceberg.catalog import load_catalog

ROUNDS_PER_APPEND = 10
NEW_CONNECTIONS = 6


class Load:
    def __init__(self, url: str, key: str = "") -> None:
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Other tests check the certificates.
        self.tls = ssl._create_unverified_context()
        self.catalog = load_catalog(
            uri=url, ssl={"cabundle": False}, **({"token": key} if key else {})
        )
        self.name = (f"load_{uuid.uuid4().hex}", "rounds")
        self.url = self.catalog.url("namespaces/%s/tables/%s" % self.name)
        self.catalog.create_namespace(self.name[0])
        self.catalog.create_table(
            self.name, pyarrow.schema([("round", pyarrow.int64())]), properties={"round": "0"}
        )
        self.acknowledged = 0
        self.appended: set[int] = set()

    def commit(self, number: int) -> None:
        appends = number % ROUNDS_PER_APPEND == 1
        with self.catalog.load_table(self.name).transaction() as change:
            change.set_properties(round=str(number))
            if appends:
                change.append(pyarrow.table({"round": [number]}))
        self.acknowledged = number
        if appends:
            self.appended.add(number)
        print("committed")

    def check(self, properties: dict[str, str]) -> None:
        # A commit that got no answer may have landed, so a later round is fine.
        read = int(properties["round"])
        print("fresh" if read >= self.acknowledged else f"stale: {read} after {self.acknowledged}")

    def read_on_new_connection(self) -> None:
        """The Service picks a pod for each connection, and PyIceberg keeps its own open."""
        request = urllib.request.Request(self.url, headers=self.headers)
        with urllib.request.urlopen(request, timeout=30, context=self.tls) as answer:
            self.check(json.load(answer)["metadata"]["properties"])

    def read(self, number: int) -> None:
        table = self.catalog.load_table(self.name)
        self.check(table.properties)
        if number % ROUNDS_PER_APPEND == 1:
            missing = self.appended - set(table.scan().to_arrow()["round"].to_pylist())
            print(f"stale: no rows of {missing}" if missing else "fresh")


def attempt(step: Callable[[], None]) -> None:
    try:
        step()
    except Exception as error:
        print(f"failed: {error!r}")


def await_service(url: str) -> None:
    """DNS may still give the address of an earlier test's Service, where nothing answers."""
    address = urllib.parse.urlsplit(url)
    for _ in range(40):
        with contextlib.suppress(OSError), socket.create_connection((address.hostname, address.port or 443), 1):
            return
        time.sleep(0.5)


def main() -> None:
    warnings.simplefilter("ignore")
    await_service(sys.argv[1])
    load = Load(*sys.argv[1:])
    number = 0
    while not select.select([sys.stdin], [], [], 0.25)[0]:
        number += 1
        attempt(lambda: load.commit(number))
        for _ in range(NEW_CONNECTIONS):
            attempt(load.read_on_new_connection)
        attempt(lambda: load.read(number))


if __name__ == "__main__":
    main()
