"""Reads of a branch that takes 100 commits a second, against the same commits on another branch."""
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle

from ..api import TREES, Request, create_ref
from ..deployments import REFCACHE, Refcache
from ..driver import Client, drive
from ..errors import require
from ..lab import Lab
from ..lakes import Appends, create_tables, loads
from ..measuring import Entrant, Load
from ..relay import relay
from ..results import Figure, Run
from ..wrk import Reads
from .commits import writers_on
from .reads import CONNECTIONS, table_reads

COMMITS_PER_SECOND = 100
READS_PER_SECOND = 1000
WRITERS = 8
FAR_MS = 4
PLACES = ("on the writer's node", "on another node")

Commits = Callable[[int], Run]
"""Commits through the first node, at the pace above, for a number of seconds."""


def compare_branches(lab: Lab, work: str, server: Refcache, reads: Load, commits: list[Commits]) -> list[Figure]:
    """The first of `commits` go to the branch that is read, and the second to another."""
    rates: dict[Commits, list[float]] = {each: [] for each in commits}

    def beside(commit: Commits, connections: int, seconds: int) -> Run:
        with ThreadPoolExecutor(1) as pool:
            written = pool.submit(commit, seconds)
            run = reads(connections, seconds)
        require(not written.result().failures and not run.failures, "A request failed.")
        rates[commit].append(written.result().rate)
        return run

    names = ("", f"{REFCACHE}, commits on another branch")
    entrants = [Entrant(server, partial(beside, each), name) for each, name in zip(commits, names)]
    figures = lab.compare(work, entrants, CONNECTIONS)
    # Reads would look better if the commits fell behind.
    kept_up = min(statistics.median(own[-lab.options.rounds :]) for own in rates.values())
    lab.target(f"{work}: commits meanwhile", kept_up, "at least", 0.95 * COMMITS_PER_SECOND, "per second")
    return list(figures.values())


def compare_rates(lab: Lab, work: str, server: Refcache, reads: Reads, commits: list[Commits], bound: int) -> None:
    same, apart = compare_branches(lab, work, server, reads, commits)
    lab.target(f"{work}, against commits elsewhere", 100 * same.median / apart.median, "at least", bound, "%")


def at_a_fixed_rate(reads: Reads, connections: int, seconds: int) -> Run:
    def read(first: int) -> Client:
        for request in cycle(reads.requests[first::connections] or reads.requests):
            yield request

    return drive([(reads.endpoint, read(each)) for each in range(connections)], seconds, READS_PER_SECOND)


def warm_up_commits(lab: Lab, server: Refcache, commits: Load, read: Request) -> None:
    """At 100 a second that would take minutes. The read makes the other node take the new tips."""

    def load(connections: int, seconds: int) -> Run:
        server.nodes[1].api.send(read).json()
        return commits(connections, seconds)

    lab.warm_up(Entrant(server, load), WRITERS)


def busy_branch(lab: Lab) -> None:
    """API v2 reads, which show the tip, beside 100 commits a second, on two nodes."""
    server = lab.refcache(nodes=2)
    writers, elsewhere = writers_on(lab, server), writers_on(lab, server)
    branch = writers.tables.branch
    tip = Request("GET", f"{TREES}/{branch}")
    warm_up_commits(lab, server, writers, tip)
    commits: list[Commits] = [partial(each.run, WRITERS, per_second=COMMITS_PER_SECOND) for each in (writers, elsewhere)]
    for node, place in zip(server.nodes, PLACES):
        tips = Reads(node.api, [tip], lambda _, answer: answer["reference"]["name"] == branch)
        compare_rates(lab, f"Read a busy ref, {place}", server, tips, commits, 85)
        tables = table_reads(node.api, writers.tables)
        compare_rates(lab, f"Read a table of a busy branch, {place}", server, tables, commits, 85)


def busy_lake(lab: Lab) -> None:
    """REST loads beside 100 appends a second to other tables, on two nodes whose database is 4 ms away."""
    with ExitStack() as stack:
        database = lab.postgres.create_database()
        warehouse = lab.bucket().warehouse("beside")
        with lab.own_refcache(settings=warehouse, database=database) as near:
            tables = create_tables(near, "read", lab.size(1000), snapshots=3)
            written = create_tables(near, "written", lab.size(1000), snapshots=0)
            near.api.send(create_ref("other", "BRANCH", near.api.tip("main"))).json()
        elsewhere = [replace(table, path=table.path.replace("/main/", "/other/")) for table in written]
        far = database.settings("quarkus.datasource", stack.enter_context(relay(lab.postgres.port, FAR_MS)))
        server = stack.enter_context(lab.own_refcache(settings=warehouse | far, database=database, nodes=2))
        for each in (written, elsewhere):
            warm_up_commits(lab, server, Appends(server.api, each), Request("GET", tables[0].path))
        commits: list[Commits] = [
            partial(Appends(server.api, each, COMMITS_PER_SECOND), WRITERS) for each in (written, elsewhere)
        ]
        for node, place in zip(server.nodes, PLACES):
            reads = loads(node.api, tables)
            for request in reads.requests:
                node.api.send(request).json()
            compare_rates(lab, f"Load a table beside commits (REST), {place}", server, reads, commits, 95)
            work = f"Load {READS_PER_SECOND:,} tables a second beside commits, {place}"
            same, apart = compare_branches(lab, work, server, partial(at_a_fixed_rate, reads), commits)
            lab.target(f"{work}, p99 against commits elsewhere", (same.p99 or 0) / (apart.p99 or 0), "at most", 1.5, "x")
