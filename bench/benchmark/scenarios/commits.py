"""Commits on one node."""
import statistics
from concurrent.futures import ThreadPoolExecutor

from ..api import TREES, Request
from ..deployments import NESSIE, REFCACHE, Catalog
from ..errors import require
from ..lab import Lab
from ..measuring import Entrant, Load
from ..results import Figure, Run
from ..wrk import Reads
from ..writers import Writers
from .reads import CONNECTIONS, table_reads

BUSY_COMMITS_PER_SECOND = 100
BUSY_WRITERS = 4


def writers_on(lab: Lab, server: Catalog, tables: int = 1000) -> Writers:
    """Writers that all use the first node."""
    loaded = lab.tables(server, tables)
    with server.awake():
        return Writers([server.api], loaded)


def compare_commits(lab: Lab, work: str, servers: list[Catalog], writers: int) -> dict[str, Figure]:
    figures = lab.compare(work, [Entrant(each, writers_on(lab, each)) for each in servers], writers)
    require(not figures[REFCACHE].failures, f"{figures[REFCACHE].failures} commits failed.")
    return figures


def one_writer(lab: Lab) -> None:
    """One table to a commit, one commit after another."""
    figures = compare_commits(lab, "Commit, 1 writer", lab.catalogs(uncached_too=True), 1)
    lab.target_against_nessie(figures, "at least", 1.5)


def sixteen_writers(lab: Lab) -> None:
    """16 writers on different tables of one branch."""
    work = "Commit, 16 writers"
    figures = compare_commits(lab, work, lab.catalogs(), 16)
    lab.target_against_nessie(figures, "at least", 5)
    if NESSIE in figures and (ours := figures[REFCACHE].p99) and (theirs := figures[NESSIE].p99):
        lab.target(f"{work}, p99 against Nessie", ours / theirs, "at most", 0.1, "x")


def busy_branch(lab: Lab) -> None:
    """Reads of a branch that takes 100 commits a second, against the same reads while idle."""
    server = lab.refcache()
    writers = writers_on(lab, server)
    branch = writers.tables.branch
    commit_rates: list[float] = []

    def while_committing(reads: Reads) -> Load:
        def load(connections: int, seconds: int) -> Run:
            with ThreadPoolExecutor(1) as pool:
                commits = pool.submit(
                    writers.run, BUSY_WRITERS, seconds, per_second=BUSY_COMMITS_PER_SECOND
                )
                run = reads(connections, seconds)
            require(not commits.result().failures, "A commit failed.")
            if connections == CONNECTIONS:
                commit_rates.append(commits.result().rate)
            return run

        return load

    ref_reads = Reads(
        server.api,
        [Request("GET", f"{TREES}/{branch}")],
        lambda _, answer: answer["reference"]["name"] == branch,
    )
    for work, reads in (
        ("Read a busy ref", ref_reads),
        ("Read a table of a busy branch", table_reads(server.api, writers.tables)),
    ):
        busy = Entrant(server, while_committing(reads))
        idle = Entrant(server, reads, f"{REFCACHE}, no commits")
        figures = lab.compare(work, [busy, idle], CONNECTIONS)
        share = figures[busy.name].median / figures[idle.name].median
        lab.target(f"{work}, against idle", 100 * share, "at least", 50, "%")
    # Reads would look better if the commits fell behind.
    kept_up = statistics.median(commit_rates)
    lab.target("Commits during those reads", kept_up, "at least", 95, "per second")
