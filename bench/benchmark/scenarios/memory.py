"""A small heap under data that does not fit."""
import base64
import random
import time
from contextlib import closing

from ..api import TREES, Request
from ..deployments import PERSIST, Refcache
from ..errors import require
from ..lab import Lab
from ..tables import PER_NAMESPACE, Tables, load_tables, table_key
from ..wrk import Reads
from .reads import missing_ref_reads

HEAP_MEBIBYTES = 256
CACHE_MEBIBYTES = 64
OBJECT_BYTES = 64 * 1024
CONNECTIONS = 16
PASSES = 3


def small_heap(lab: Lab) -> None:
    """256 MiB of heap, 64 of cache: 1 GiB of objects, a million missing names, a million entries."""
    loader = lab.refcache()
    keys, objects = lab.size(1_000_000), lab.size(16_384)
    listed = lab.tables(loader, keys)
    # Random text, so that no compression shrinks the working set.
    noise = random.Random(1)
    bulky = load_tables(
        loader.api,
        objects,
        per_commit=200,
        location=lambda key: key
        + base64.b64encode(noise.randbytes(OBJECT_BYTES * 3 // 4)).decode(),
    )
    with lab.own_refcache(
        f"Refcache, {HEAP_MEBIBYTES} MiB heap",
        {f"{PERSIST}.cache-capacity-mb": str(CACHE_MEBIBYTES)},
        heap=f"{HEAP_MEBIBYTES}m",
        database=loader.database,
    ) as server:
        lab.profile(server)
        record_heap(lab, server, "start")
        read_bulky_tables(lab, server, bulky, objects)
        record_heap(lab, server, "those reads")
        read_missing_names(lab, server, lab.size(1_000_000))
        record_heap(lab, server, "the missing names")
        list_everything(lab, server, listed, keys)
        record_heap(lab, server, "the listing")
        # An exhausted heap ends the server; exhausted direct memory only shows in its log.
        errors = server.nodes[0].log.read_text().count("OutOfMemoryError")
        lab.target(f"Out-of-memory errors in {HEAP_MEBIBYTES} MiB", errors, "at most", 0)


def record_heap(lab: Lab, server: Refcache, moment: str) -> None:
    lab.record(
        f"Live heap after {moment}", server.name, "MiB", server.nodes[0].live_heap_mebibytes()
    )


def read_bulky_tables(lab: Lab, server: Refcache, tables: Tables, count: int) -> None:
    keys = [table_key(number) for number in range(count)]
    requests = [Request("GET", f"{TREES}/{tables.branch}/contents/{key}") for key in keys]
    reads = Reads(
        server.api,
        requests,
        lambda position, answer: answer["content"]["metadataLocation"].startswith(keys[position]),
    )
    # Each run starts at the first table, so it must last long enough to reach the last.
    seconds, rates = 1, list[float]()
    while len(rates) < PASSES:
        run = reads(CONNECTIONS, seconds)
        if run.requests >= count:
            rates.append(run.rate)
        else:
            seconds = min(2 * seconds + 1, int(count / run.rate) + 1)
    work = f"Read {count * OBJECT_BYTES // 2**20:,} MiB of distinct objects"
    lab.record(work, server.name, "per second", *rates)
    lab.target(
        f"{work}, last pass against the best", 100 * rates[-1] / max(rates), "at least", 80, "%"
    )


def read_missing_names(lab: Lab, server: Refcache, count: int) -> None:
    rates: list[float] = []
    while count > 0:
        reads = missing_ref_reads(server.api, f"missing-{len(rates)}-{{n}}")
        run = reads(CONNECTIONS, lab.options.seconds)
        rates.append(run.rate)
        count -= run.requests
    lab.record(
        f"Read {lab.size(1_000_000):,} distinct missing names", server.name, "per second", *rates
    )


def list_everything(lab: Lab, server: Refcache, tables: Tables, count: int) -> None:
    start = time.perf_counter()
    with closing(server.api.connect()) as connection:
        response = server.api.send_on(
            connection, Request("GET", f"{TREES}/{tables.branch}/entries")
        )
    seconds = time.perf_counter() - start
    entries = response.body.count(b'"contentId"')
    expected = count + count // PER_NAMESPACE
    require(entries == expected, f"The listing had {entries} entries, not {expected}.")
    lab.record(f"List {count:,} tables in one answer", server.name, "s", seconds)
