"""With the round trips that loopback hides: 1 ms to the database, peers and Redis, 20 to storage."""
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from ..api import Request
from ..deployments import PERSIST, REFCACHE
from ..errors import require
from ..lab import Lab
from ..lakes import create_tables
from ..measuring import Entrant
from ..minio import Bucket
from ..programs import free_port
from ..redis import await_redis, redis_server, settings_for_redis
from ..relay import relay, round_trip
from .commits import writers_on

NEAR_MS = 1
STORAGE_MS = 20


def median_milliseconds(action: Callable[[], object]) -> float:
    samples = []
    for _ in range(200):
        start = time.perf_counter()
        action()
        samples.append(1000 * (time.perf_counter() - start))
    return statistics.median(samples)


def fsync_milliseconds() -> float:
    """One page written over another and flushed, as PostgreSQL does with its log."""
    with tempfile.TemporaryFile(dir="/var/tmp") as file:

        def flush() -> None:
            os.pwrite(file.fileno(), os.urandom(8192), 0)
            os.fdatasync(file.fileno())

        return median_milliseconds(flush)


def far_commit(lab: Lab) -> None:
    """A commit on three nodes with the delays on, against two round trips and one fsync."""
    with ExitStack() as stack:
        database = lab.postgres.create_database()
        ports = [free_port() for _ in range(3)]
        names = [f"127.0.0.1:{stack.enter_context(relay(port, NEAR_MS))}" for port in ports]
        settings = database.settings("quarkus.datasource", stack.enter_context(relay(lab.postgres.port, NEAR_MS)))
        settings[f"{PERSIST}.cache-invalidations.service-names"] = ",".join(names)
        server = stack.enter_context(lab.own_refcache(settings=settings, database=database, nodes=0))
        server.management_ports = ports
        server.resize(len(ports))
        work = "Commit, 1 writer, 3 nodes, with delays"
        figure = lab.compare(work, [Entrant(server, writers_on(lab, server))], 1)[REFCACHE]
        require(not figure.failures, "A commit failed.")
        trip = lab.record("A round trip", "Relay", "ms", median_milliseconds(stack.enter_context(round_trip(NEAR_MS))))
        flush = lab.record("An fsync", "Disk", "ms", fsync_milliseconds())
        ratio = (figure.p50 or 0) / (2 * trip.median + flush.median)
        lab.target(f"{work}: time against two round trips and one fsync", ratio, "at most", 1.5, "x")


def far_warm_tier(lab: Lab) -> None:
    """A new node loads 1,000 tables with the delays on, from a warm Redis and without Redis."""
    with ExitStack() as stack:
        database = lab.postgres.create_database()
        redis = stack.enter_context(redis_server())
        near = lab.bucket().warehouse("far") | settings_for_redis(redis)
        with lab.own_refcache(settings=near, database=database) as writer:
            await_redis(writer)
            tables = create_tables(writer, "far", lab.size(1000), snapshots=3)
            await_redis(writer)
        far = Bucket(stack.enter_context(relay(lab.bucket().port, STORAGE_MS))).warehouse("far")
        far |= database.settings("quarkus.datasource", stack.enter_context(relay(lab.postgres.port, NEAR_MS)))
        far["refcache.cache.warm-start"] = "0"
        with_redis = far | settings_for_redis(stack.enter_context(relay(redis, NEAR_MS)))
        work = f"A new node loads {len(tables):,} tables, with delays"
        seconds = []
        for name, settings in ((f"{REFCACHE}, warm Redis", with_redis), (f"{REFCACHE}, no Redis", far)):
            with lab.own_refcache(name, settings, database=database) as node, closing(node.api.connect()) as connection:
                if settings is with_redis:
                    await_redis(node)
                    lab.profile(node)
                start = time.perf_counter()
                for table in tables:
                    loaded = node.api.send_on(connection, Request("GET", table.path)).json()
                    require(loaded["metadata"]["location"] == table.location, f"{name}: a wrong table.")
                seconds.append(lab.record(work, name, "s", time.perf_counter() - start).median)
                lab.finish_profiles()
        lab.target(f"{work}: speed from a warm Redis", seconds[1] / seconds[0], "at least", 3, "x")
