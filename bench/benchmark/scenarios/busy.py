"""Reads of a branch that takes 100 commits a second, against the same reads while it is idle."""
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

from ..api import TREES, Request
from ..deployments import REFCACHE, Refcache
from ..errors import require
from ..lab import Lab
from ..lakes import Appends, Table, create_tables, loads
from ..measuring import Entrant, Load
from ..relay import relay
from ..results import Run
from ..wrk import Reads
from .commits import writers_on
from .iceberg import storage_calls
from .reads import CONNECTIONS, table_reads

COMMITS_PER_SECOND = 100
WRITERS = 4
FAR_WRITERS = 8
FAR_MS = 4
PLACES = ("on the writer's node", "on another node")


def compare_with_idle(
    lab: Lab, work: str, server: Refcache, node: int, reads: Reads, commit: Callable[[int], Run]
) -> None:
    """`commit` writes through the first node for a number of seconds."""
    runs: list[tuple[Run, float]] = []

    def while_committing(connections: int, seconds: int) -> Run:
        before = server.data_queries(node)
        with ThreadPoolExecutor(1) as pool:
            commits = pool.submit(commit, seconds)
            run = reads(connections, seconds)
        require(not commits.result().failures, "A commit failed.")
        runs.append((commits.result(), server.data_queries(node) - before))
        return run

    entrants = [Entrant(server, while_committing), Entrant(server, reads, f"{REFCACHE}, no commits")]
    busy, idle = lab.compare(work, entrants, CONNECTIONS).values()
    lab.target(f"{work}, against idle", 100 * busy.median / idle.median, "at least", 70, "%")
    measured = runs[-lab.options.rounds :]
    # Reads would look better if the commits fell behind.
    kept_up = statistics.median(commits.rate for commits, _ in measured)
    lab.target(f"{work}: commits meanwhile", kept_up, "at least", 0.95 * COMMITS_PER_SECOND, "per second")
    if node > 0:
        each = sum(queries for _, queries in measured) / sum(commits.requests for commits, _ in measured)
        lab.target(f"{work}: its queries for each commit", each, "at most", 0.1)


def warm_up_commits(lab: Lab, server: Refcache, commits: Load, read: Request) -> None:
    """At 100 a second that would take minutes. The read makes the other node take the new tips."""

    def load(connections: int, seconds: int) -> Run:
        server.nodes[1].api.send(read).json()
        return commits(connections, seconds)

    lab.warm_up(Entrant(server, load), WRITERS)


def busy_branch(lab: Lab) -> None:
    """API v2 reads of a branch that takes 100 commits a second, on two nodes."""
    server = lab.refcache(nodes=2)
    writers = writers_on(lab, server)
    branch = writers.tables.branch
    warm_up_commits(lab, server, writers, Request("GET", f"{TREES}/{branch}"))

    def commit(seconds: int) -> Run:
        return writers.run(WRITERS, seconds, per_second=COMMITS_PER_SECOND)

    tips = Reads(
        server.api,
        [Request("GET", f"{TREES}/{branch}")],
        lambda _, answer: answer["reference"]["name"] == branch,
    )
    compare_with_idle(lab, "Read a busy ref", server, 0, tips, commit)
    for node, place in enumerate(PLACES):
        reads = table_reads(server.nodes[node].api, writers.tables)
        compare_with_idle(lab, f"Read a table of a busy branch, {place}", server, node, reads, commit)


def busy_lake(lab: Lab) -> None:
    """REST loads while other tables of the branch take 100 appends a second, on two nodes."""
    server = lab.lake(nodes=2)
    tables = lab.iceberg_tables(server, "read", snapshots=3)
    written = lab.iceberg_tables(server, "written", snapshots=0)
    warm_up_commits(lab, server, Appends(server.api, written), Request("GET", tables[0].path))
    appends = Appends(server.api, written, COMMITS_PER_SECOND)
    for node, place in enumerate(PLACES):
        reads = loads(server.nodes[node].api, tables)
        for request in reads.requests:
            reads.endpoint.send(request).json()
        before = storage_calls(server, "read", node)
        work = f"Load a table of a busy branch (REST), {place}"
        compare_with_idle(lab, work, server, node, reads, lambda seconds: appends(WRITERS, seconds))
        lab.target(f"{work}: storage reads", storage_calls(server, "read", node) - before, "at most", 0)


def far_busy_lake(lab: Lab) -> None:
    """REST loads beside 100 appends a second to their branch, against the same on another branch; the database is 4 ms away."""
    with ExitStack() as stack:
        database = lab.postgres.create_database()
        warehouse = lab.bucket().warehouse("beside")
        with lab.own_refcache(settings=warehouse, database=database) as near:
            tables = create_tables(near, "read", lab.size(1000), snapshots=3)
            written = create_tables(near, "written", lab.size(200), snapshots=0)
            tip = near.api.send(Request("GET", f"{TREES}/main")).json()["reference"]
            near.api.send(Request.of_json("POST", f"{TREES}?name=other&type=BRANCH", tip)).json()
        elsewhere = [replace(table, path=table.path.replace("/main/", "/other/")) for table in written]
        far = database.settings("quarkus.datasource", stack.enter_context(relay(lab.postgres.port, FAR_MS)))
        server = stack.enter_context(lab.own_refcache(settings=warehouse | far, database=database, nodes=2))
        for each in (written, elsewhere):
            warm_up_commits(lab, server, Appends(server.api, each), Request("GET", tables[0].path))
        for node, place in enumerate(PLACES):
            reads = loads(server.nodes[node].api, tables)
            for request in reads.requests:
                reads.endpoint.send(request).json()
            rates: list[float] = []

            def beside(targets: list[Table]) -> Load:
                def load(connections: int, seconds: int) -> Run:
                    with ThreadPoolExecutor(1) as pool:
                        commits = pool.submit(Appends(server.api, targets, COMMITS_PER_SECOND), FAR_WRITERS, seconds)
                        run = reads(connections, seconds)
                    require(not commits.result().failures, "A commit failed.")
                    rates.append(commits.result().rate)
                    return run

                return load

            work = f"Load a table beside commits (REST), {place}"
            other = Entrant(server, beside(elsewhere), f"{REFCACHE}, commits on another branch")
            same, apart = lab.compare(work, [Entrant(server, beside(written)), other], CONNECTIONS).values()
            lab.target(f"{work}, against another branch's", 100 * same.median / apart.median, "at least", 95, "%")
            kept_up = statistics.median(rates[-2 * lab.options.rounds :])
            lab.target(f"{work}: commits meanwhile", kept_up, "at least", 0.95 * COMMITS_PER_SECOND, "per second")
