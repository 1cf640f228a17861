"""Commits on one node."""
from ..deployments import NESSIE, REFCACHE, Catalog
from ..errors import require
from ..lab import Lab
from ..measuring import Entrant
from ..results import Figure
from ..writers import Writers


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
