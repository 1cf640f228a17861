"""New nodes of a cluster whose tables are being read, with storage 20 ms away."""
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from threading import Event

from ..api import Endpoint, Request
from ..deployments import REFCACHE, Refcache
from ..errors import require
from ..lab import Lab
from ..lakes import Table, create_tables, loads
from ..measuring import Entrant
from ..minio import Bucket
from ..relay import relay
from .delays import STORAGE_MS
from .iceberg import storage_calls
from .reads import CONNECTIONS

NODES = 3
READS_PER_SECOND = 500
READERS = 32
STEADY_SECONDS = 10
# The chart's minReadySeconds.
PAUSE_SECONDS = 5


def add_ready_node(server: Refcache) -> float:
    """Returns the seconds from its launch until it is ready."""
    start = time.monotonic()
    server.add_node()
    while server.nodes[-1].management.send(Request("GET", "/q/health/ready")).status != 200:
        require(time.monotonic() < start + 60, "A node did not get ready.")
        time.sleep(0.05)
    return time.monotonic() - start


def read_until(done: Event, ready: list[Endpoint], tables: list[Table], reader: int) -> list[float]:
    """Each time counts from when the request was due, so that a stall shows in all that it delays."""
    latencies = []
    due = time.perf_counter() + reader / READS_PER_SECOND
    for turn, table in enumerate(cycle(tables[reader::READERS] or tables), reader):
        if done.wait(max(0, due - time.perf_counter())):
            break
        ready[turn % len(ready)].send(Request("GET", table.path)).json()
        latencies.append(1000 * (time.perf_counter() - due))
        due += READERS / READS_PER_SECOND
    return latencies


def p99_during(server: Refcache, tables: list[Table], restart: bool) -> float:
    """Replaces each node as the chart does: the new one first. No request may fail."""
    ready = [node.api for node in server.nodes]
    done = Event()
    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(read_until, done, ready, tables, each) for each in range(READERS)]
        try:
            for place in range(NODES if restart else 0):
                add_ready_node(server)
                ready[place] = server.nodes[-1].api
                time.sleep(PAUSE_SECONDS)
                server.nodes.append(server.nodes.pop(0))
                server.resize(NODES)
            time.sleep(0 if restart else STEADY_SECONDS)
        finally:
            done.set()
    return statistics.quantiles([each for reader in readers for each in reader.result()], n=100)[-1]


def warm_start(lab: Lab) -> None:
    """A new node's first pass over 1,000 hot tables, and a rolling restart of three nodes under load."""
    database = lab.postgres.create_database()
    with lab.own_refcache(settings=lab.bucket().warehouse("warm"), database=database) as near:
        tables = create_tables(near, "hot", lab.size(1000), snapshots=3)
        for table in tables:
            near.api.get(table.path)
    for name, limit in ((REFCACHE, "PT10S"), (f"{REFCACHE}, no warm start", "0")):
        with ExitStack() as stack:
            far = Bucket(stack.enter_context(relay(lab.bucket().port, STORAGE_MS))).warehouse("warm")
            far["refcache.cache.warm-start"] = limit
            server = stack.enter_context(lab.own_refcache(name, far, database=database, nodes=NODES - 1))
            for node in server.nodes:
                loads(node.api, tables)(CONNECTIONS, 3)
            lab.record("A new node, until it is ready", name, "s", add_ready_node(server))
            # A node that starts cold has no such series yet.
            before = server.metric("refcache_storage_calls_seconds_count", 'operation="read"', NODES - 1, optional=True)
            with ThreadPoolExecutor(READERS) as pool:
                list(pool.map(server.nodes[-1].api.get, [table.path for table in tables]))
            read = 100 * (storage_calls(server, "read", NODES - 1) - before) / len(tables)
            first_pass = f"A new node's first pass over {len(tables):,} hot tables: storage reads"
            lab.record(first_pass, name, "%", read)
            for node in server.nodes:
                lab.warm_up(Entrant(server, loads(node.api, tables)), CONNECTIONS)
            work = f"{READS_PER_SECOND} loads a second on {NODES} nodes, p99"
            steady = lab.record(work, name, "ms", p99_during(server, tables, restart=False))
            rolling = lab.record(f"{work} in a rolling restart", name, "ms", p99_during(server, tables, restart=True))
            if name == REFCACHE:
                lab.target(first_pass, read, "at most", 2, "%")
                lab.target(f"{work} in a rolling restart, against without", rolling.median / steady.median, "at most", 3, "x")
