"""Several nodes on one database."""
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from .. import api
from ..api import TREES, Endpoint, Request
from ..deployments import REFCACHE, Catalog
from ..errors import require
from ..lab import Lab
from ..measuring import Entrant
from ..tables import Tables, metadata_location, put_table
from ..writers import Writers
from .commits import compare_commits, writers_on

OTHER_READERS = 2
IDLE_SECONDS = 2


def three_nodes(lab: Lab) -> None:
    """One writer on the first of three nodes."""
    figures = compare_commits(lab, "Commit, 1 writer, 3 nodes", lab.catalogs(nodes=3), 1)
    lab.target_against_nessie(figures, "at least", 1)


def against_one_node(lab: Lab, work: str, nodes: int, writers: int, bound: float) -> None:
    """The writers are dealt out over the nodes, and none of their commits may fail."""
    cluster, alone = lab.refcache(nodes), lab.lone_refcache()
    loads = [Writers([node.api for node in each.nodes], lab.tables(each)) for each in (cluster, alone)]
    # With fewer writers, some nodes would stay cold.
    entrants = [Entrant(cluster, loads[0], REFCACHE, writers), Entrant(alone, loads[1], f"{REFCACHE}, 1 node", writers)]
    many, one = lab.compare(work, entrants, writers).values()
    caching = sum(cluster.metric("refcache_caching", node=index) for index in range(nodes))
    require(caching == nodes, "A node stopped caching, which makes commits cheaper.")
    lab.target(f"{work}, against one node", 100 * many.median / one.median, "at least", bound, "%")
    lab.target(f"{work}: failures", many.failures, "at most", 0)
    if writers == 1:
        peers = cluster.nodes[1:]
        before = sum(peer.processor_seconds() for peer in peers)
        commits = loads[0](1, 2 * lab.options.seconds).requests
        used = sum(peer.processor_seconds() for peer in peers) - before
        lab.record(f"{work}: processor time of a peer", REFCACHE, "µs per commit", 1e6 * used / commits / len(peers))


def cluster_commits(lab: Lab) -> None:
    """One writer on three nodes, against one node."""
    against_one_node(lab, "Commit on 3 nodes, 1 writer", nodes=3, writers=1, bound=60)


def sixty_four_writers(lab: Lab) -> None:
    """64 writers on one branch, spread over three nodes, against one node."""
    against_one_node(lab, "Commit on 3 nodes, 64 writers", nodes=3, writers=64, bound=60)


def eight_nodes(lab: Lab) -> None:
    """One writer on eight nodes, against one node."""
    against_one_node(lab, "Commit on 8 nodes, 1 writer", nodes=8, writers=1, bound=25)


def stale_reads(lab: Lab) -> None:
    """Commits on node A, then reads at once on node B, which has other readers too."""
    rounds = lab.size(2000)
    for server in lab.catalogs(nodes=3):
        tables = lab.tables(server)
        with server.awake():
            stale = count_stale_reads(server, tables.fork(server.api), rounds)
        work = f"Stale reads on B in {rounds:,} commits on A"
        lab.record(work, server.name, "%", 100 * stale / rounds)
        if server.name == REFCACHE:
            lab.target(work, stale, "at most", 0)


def count_stale_reads(server: Catalog, tables: Tables, rounds: int) -> int:
    writing, reading = server.nodes[0].api, server.nodes[1].api
    read = Request("GET", f"{TREES}/{tables.branch}")
    key, content_id = next(iter(tables.ids.items()))
    finished = threading.Event()

    def keep_reading(endpoint: Endpoint) -> None:
        with closing(endpoint.connect()) as connection:
            while not finished.wait(0.001):
                endpoint.send_on(connection, read)

    stale, tip = 0, tables.commit
    with (
        closing(writing.connect()) as to_a,
        closing(reading.connect()) as to_b,
        ThreadPoolExecutor(OTHER_READERS) as pool,
    ):
        readers = [pool.submit(keep_reading, reading) for _ in range(OTHER_READERS)]
        try:
            for snapshot in range(1, rounds + 1):
                put = put_table(key, metadata_location(key), snapshot, content_id)
                committed = writing.send_on(to_a, api.commit(tables.branch, tip, [put]))
                seen = reading.send_on(to_b, read)
                tip = committed.json()["targetBranch"]["hash"]
                stale += seen.status == 404 or seen.json()["reference"]["hash"] != tip
        finally:
            finished.set()
    for reader in readers:
        reader.result()
    return stale


def node_count(lab: Lab) -> None:
    """Commit time and database load with 1, 2, 4 and 8 caching nodes."""
    # Downwards, so that one warm-up serves all sizes.
    for nodes in (8, 4, 2, 1):
        server = lab.refcache(nodes)
        label = f"{REFCACHE}, {nodes} node{'s' if nodes > 1 else ''}"
        writers = writers_on(lab, server)
        figures = lab.compare("Commit, 1 writer", [Entrant(server, writers, label)], 1)
        require(not figures[label].failures, "A commit failed.")
        caching = sum(server.metric("refcache_caching", node=index) for index in range(nodes))
        require(caching == nodes, "A node stopped caching, which makes commits cheaper.")

        before = server.database.statements()
        commits = writers(1, 1).requests
        after, start = server.database.statements(), time.monotonic()
        time.sleep(IDLE_SECONDS)
        idle = (server.database.statements() - after) / (time.monotonic() - start)
        lab.record("SQL statements, 1 writer", label, "per commit", (after - before) / commits)
        lab.record("SQL statements, idle", label, "per second", idle)
