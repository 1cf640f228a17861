"""The shared tier in Redis."""
import time
from contextlib import closing
from typing import Any

from ..api import TREES, Request
from ..deployments import Refcache
from ..errors import require
from ..lab import Lab
from ..redis import await_redis, redis_server, settings_for_redis
from ..tables import load_tables


def warm_tier(lab: Lab) -> None:
    """A new node reads 1,000 of 20,000 tables, with a warm Redis and without Redis."""
    count = lab.size(20_000)
    database = lab.postgres.create_database()
    queries: dict[str, float] = {}
    with redis_server() as port:
        redis = settings_for_redis(port)
        with lab.own_refcache(settings=redis, database=database) as writer:
            await_redis(writer)
            tables = load_tables(writer.api, count, per_commit=200)
            paths = [f"{TREES}/{tables.branch}/contents/{key}" for key in tables.ids]
            paths += [f"{TREES}/{tables.branch}/{page}" for page in ("entries", "history")]
            expected = _read(writer, paths)
            await_redis(writer)
        work = f"A new node reads {len(tables.ids):,} of {count:,} tables, entries and history"
        for name, settings in (("Refcache, warm Redis", redis), ("Refcache, no Redis", None)):
            with lab.own_refcache(name, {"refcache.cache.warm-start": "0"} | (settings or {}), database=database) as node:
                if settings:
                    await_redis(node)
                start = time.perf_counter()
                answers = _read(node, paths)
                lab.record(work, name, "ms", 1000 * (time.perf_counter() - start))
                require(answers == expected, f"{name}: the answers differ from the writer's.")
                queries[name] = node.metric("refcache_database_queries_total", 'kind="objects"')
                lab.record(work, name, "queries", queries[name])
    warm, cold = queries.values()
    claim = "Object queries that a warm Redis saves a new node"
    lab.target(claim, 100 * (1 - warm / cold), "at least", 90, "%")


def _read(server: Refcache, paths: list[str]) -> list[Any]:
    with closing(server.api.connect()) as connection:
        return [server.api.send_on(connection, Request("GET", path)).json() for path in paths]
