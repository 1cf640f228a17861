"""How costs grow with the number of keys."""
from functools import partial

from ..deployments import REFCACHE
from ..errors import require
from ..lab import Lab
from ..measuring import Entrant
from ..tables import SAMPLE
from .cold import ColdTimer
from .commits import writers_on
from .reads import table_reads

COLD_READS = 10


def key_count(lab: Lab) -> None:
    """Commit time, cold read time and bytes stored per commit, from 1,000 to 1,000,000 keys."""
    few, middling, many = 1000, lab.size(100_000), lab.size(1_000_000)
    server = lab.refcache()
    growth = f"{many:,} keys against {few:,}"

    entrants = [
        Entrant(server, writers_on(lab, server, keys), f"{REFCACHE}, {keys:,} keys")
        for keys in (few, many)
    ]
    small, large = lab.compare("Commit, 1 writer", entrants, 1).values()
    require(not small.failures and not large.failures, "A commit failed.")
    lab.target(f"Commit time, {growth}", small.median / large.median, "at most", 2, "x")

    kinds = [
        (
            ColdTimer(lab, server, f"Read a table among {keys:,}"),
            table_reads(server.api, lab.tables(server, keys)),
        )
        for keys in (few, many)
    ]
    for _, reads in kinds:
        # Compiles the path of a miss, or the size that came first would pay for that.
        server.flush()
        reads(2, 1)
    for position in range(0, SAMPLE, SAMPLE // (1 if lab.options.quick else COLD_READS)):
        for timer, reads in kinds:
            timer.measure(reads.requests[position], partial(reads.is_right, position))
    quick, slow = (timer.record().median for timer, _ in kinds)
    lab.target(f"Cold read time, {growth}", slow / quick, "at most", 2, "x")

    commits = lab.size(1000)
    for keys in (few, middling, many):
        # Loading the largest size into Nessie would take much of the run's time.
        for each in lab.catalogs()[: 1 if keys == many else None]:
            writers = writers_on(lab, each, keys)
            before = each.database.transaction_id()
            with each.awake():
                require(not writers.run(1, commits=commits).failures, "A commit failed.")
            stored = each.database.bytes_written_since(before) / commits
            lab.record(f"Stored per commit, {keys:,} keys", each.name, "bytes", stored)
