"""Reads that the cache answers."""
from collections.abc import Callable

from ..api import TREES, Endpoint, Request, get_contents
from ..deployments import BARE, REFCACHE, Refcache
from ..lab import Lab
from ..measuring import Entrant
from ..results import Figure
from ..tables import Tables
from ..wrk import Reads

CONNECTIONS = 32
ReadsOf = Callable[[Endpoint, Tables], Reads]


def ref_reads(endpoint: Endpoint, tables: Tables) -> Reads:
    return Reads(
        endpoint,
        [Request("GET", f"{TREES}/{tables.branch}")],
        lambda _, answer: answer["reference"]["hash"] == tables.commit,
    )


def missing_ref_reads(endpoint: Endpoint, name: str = "missing") -> Reads:
    return Reads(
        endpoint,
        [Request("GET", f"{TREES}/{name}")],
        lambda _, answer: answer["errorCode"] == "REFERENCE_NOT_FOUND",
        status=404,
    )


def table_reads(endpoint: Endpoint, tables: Tables) -> Reads:
    ids = list(tables.ids.values())
    return Reads(
        endpoint,
        [Request("GET", f"{TREES}/{tables.branch}/contents/{key}") for key in tables.ids],
        lambda position, answer: answer["content"]["id"] == ids[position],
    )


def posted_reads(endpoint: Endpoint, tables: Tables) -> Reads:
    ids = list(tables.ids.values())
    return Reads(
        endpoint,
        [get_contents(tables.branch, [key]) for key in tables.ids],
        lambda position, answer: answer["contents"][0]["content"]["id"] == ids[position],
    )


def entry_reads(endpoint: Endpoint, tables: Tables) -> Reads:
    ids = set(tables.ids.values())
    return Reads(
        endpoint,
        [Request("GET", f"{TREES}/{tables.branch}/entries")],
        lambda _, answer: ids <= {entry["contentId"] for entry in answer["entries"]},
    )


def entrants(lab: Lab, reads: ReadsOf, uncached_too: bool = False) -> list[Entrant]:
    servers = lab.catalogs(uncached_too=uncached_too)
    return [Entrant(server, reads(server.api, lab.tables(server))) for server in servers]


def compare_with_ceiling(
    lab: Lab, work: str, reads: ReadsOf, uncached_too: bool = False
) -> dict[str, Figure]:
    ours = reads(lab.refcache().api, lab.tables(lab.refcache()))
    ceilings = []
    if not lab.options.alone:
        answer = ours.endpoint.send(ours.requests[0])
        bare = lab.bare()
        with bare.awake():
            bare.api.send(Request("PUT", f"/answer/{answer.status}", answer.body)).json()
        for path, kind in (("/route", "Vert.x route"), ("/resource", "REST resource")):
            same = Reads(bare.api, [Request("GET", path)], ours.is_right, ours.status)
            ceilings.append(Entrant(bare, same, f"{BARE}, {kind}"))
    figures = lab.compare(work, entrants(lab, reads, uncached_too) + ceilings, CONNECTIONS)
    if ceilings:
        share = figures[REFCACHE].median / max(figures[each.name].median for each in ceilings)
        lab.target(f"{work}, against the bare route", 100 * share, "at least", 85, "%")
    lab.target_against_nessie(figures, "at least", 3)
    return figures


def read_ref(lab: Lab) -> None:
    """One branch, beside the bare route."""
    compare_with_ceiling(lab, "Read a ref", ref_reads, uncached_too=True)


def read_missing_ref(lab: Lab) -> None:
    """One name that does not exist, beside the bare route."""
    compare_with_ceiling(lab, "Read a missing ref", lambda endpoint, _: missing_ref_reads(endpoint))


def read_table(lab: Lab) -> None:
    """GET of one table, spread over 1,000."""
    figures = lab.compare("Read a table", entrants(lab, table_reads), CONNECTIONS)
    lab.target_against_nessie(figures, "at least", 4)


def read_table_v1(lab: Lab) -> None:
    """The same through API v1, against API v2."""
    server = lab.refcache()
    tables = lab.tables(server)
    ids = list(tables.ids.values())
    old = Reads(
        server.api,
        [Request("GET", f"/api/v1/contents/{key}?ref={tables.branch}") for key in tables.ids],
        lambda position, answer: answer["id"] == ids[position],
    )
    both = [Entrant(server, old, f"{REFCACHE}, v1"), Entrant(server, table_reads(server.api, tables), f"{REFCACHE}, v2")]
    v1, v2 = lab.compare("Read a table, by API version", both, CONNECTIONS).values()
    lab.target("Read a table through API v1, against v2", 100 * v1.median / v2.median, "at least", 80, "%")


def post_contents(lab: Lab) -> None:
    """The POST with which Iceberg loads a table, spread over 1,000."""
    figures = lab.compare("POST contents", entrants(lab, posted_reads), CONNECTIONS)
    lab.target_against_nessie(figures, "at least", 3)


def list_entries(lab: Lab) -> None:
    """A listing of 1,000 tables."""
    figures = lab.compare("List 1,000 entries", entrants(lab, entry_reads), CONNECTIONS)
    lab.target_against_nessie(figures, "at least", 3)


def queries_per_read(lab: Lab) -> None:
    """What reaches PostgreSQL during the five kinds of cached read."""
    for server in lab.catalogs():
        tables = lab.tables(server)
        loads = [
            of(server.api, tables) for of in (ref_reads, table_reads, posted_reads, entry_reads)
        ]
        loads.append(missing_ref_reads(server.api))
        with server.awake():
            for load in loads:
                for request in load.requests:
                    server.api.send(request).json(load.status)
            statements = server.database.statements()
            queries = server.data_queries() if isinstance(server, Refcache) else 0
            reads = sum(load(CONNECTIONS, 1).requests for load in loads)
            statements = server.database.statements() - statements
        work = "SQL statements, background work included"
        lab.record(work, server.name, "per 1,000 reads", 1000 * statements / reads)
        if isinstance(server, Refcache):
            claim = f"Queries for refs or objects during {reads:,} cached reads"
            lab.target(claim, server.data_queries() - queries, "at most", 0)
