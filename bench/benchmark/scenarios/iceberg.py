"""The Iceberg REST catalog on MinIO, beside Nessie's and Iceberg's reference server."""
import itertools
import secrets
from collections import Counter
from contextlib import closing
from dataclasses import replace

from ..api import Request
from ..deployments import BARE, NESSIE, REFCACHE, REFERENCE, Refcache
from ..driver import Client, drive
from ..errors import require
from ..issuer import running_issuer
from ..lab import Lab
from ..lakes import Appends, create_tables, loads
from ..measuring import Entrant
from ..minio import S3
from ..results import Figure
from ..wrk import Reads
from .reads import CONNECTIONS
from .signed_in import settings_for, signed_in


def storage_calls(server: Refcache, operation: str = "", node: int = 0) -> float:
    label = f'operation="{operation}"' if operation else ""
    return server.metric("refcache_storage_calls_seconds_count", label, node)


def compare_with_bare_route(lab: Lab, work: str, entrants: list[Entrant], ours: Reads) -> dict[str, Figure]:
    if not lab.options.alone:
        answer = ours.endpoint.send(ours.requests[0])
        bare = lab.bare()
        with bare.awake():
            bare.api.send(Request("PUT", f"/answer/{answer.status}", answer.body)).json()
        endpoint = replace(bare.api, headers=ours.endpoint.headers)
        # As many and as long requests as ours, since making them costs the load generator time.
        requests = [Request("GET", f"/route?{each.path}") for each in ours.requests]
        same = Reads(endpoint, requests, lambda _, answer: ours.is_right(0, answer), ours.status)
        entrants = [*entrants, Entrant(bare, same)]
    figures = lab.compare(work, entrants, CONNECTIONS)
    if BARE in figures:
        share = 100 * figures[REFCACHE].median / figures[BARE].median
        lab.target(f"{work}, against the bare route", share, "at least", 95, "%")
    return figures


def load_table(lab: Lab) -> None:
    """Iceberg REST loads of 1,000 tables with 3 snapshots each."""
    work = "Load a table (REST)"
    entrants = []
    for server in lab.lakes():
        reads = loads(server.api, lab.iceberg_tables(server, "read", snapshots=3))
        entrants.append(Entrant(server, reads))
        with server.awake():
            lab.record(f"{work}: body", server.name, "bytes", len(server.api.send(reads.requests[0]).body))
    lake = lab.lake()
    ours = loads(lake.api, lab.iceberg_tables(lake, "read", snapshots=3))
    figures = compare_with_bare_route(lab, work, entrants, ours)
    lab.target_against_nessie(figures, "at least", 10)
    if REFERENCE in figures:
        ratio = figures[REFCACHE].median / figures[REFERENCE].median
        lab.target(f"{work}, against the reference server", ratio, "at least", 10, "x")
    before = lake.data_queries() + storage_calls(lake)
    count = ours(CONNECTIONS, lab.options.seconds).requests
    claim = f"Queries and storage calls during {count:,} cached loads"
    lab.target(claim, lake.data_queries() + storage_calls(lake) - before, "at most", 0)


def load_large_table(lab: Lab) -> None:
    """Loads of one table with 1,000 snapshots: whole, and answered with 304."""
    server = lab.lake()
    whole = loads(server.api, create_tables(server, "large", 1, lab.size(1000)))
    compare_with_bare_route(lab, "Load a table of 1,000 snapshots", [Entrant(server, whole)], whole)
    with closing(server.api.connect()) as connection:
        connection.request("GET", whole.requests[0].path)
        tag = connection.getresponse().headers["ETag"]
    endpoint = replace(server.api, headers={"If-None-Match": tag})
    unchanged = Reads(endpoint, whole.requests, lambda _, answer: answer is None, 304)
    compare_with_bare_route(lab, "Load that is answered with 304", [Entrant(server, unchanged)], unchanged)


def load_vended(lab: Lab) -> None:
    """Loads by a signed-in caller who gets credentials, against plain loads."""
    plain = lab.lake()
    tables = lab.iceberg_tables(plain, "read", snapshots=3)
    vending = {f"{S3}.client-iam.enabled": "true", f"{S3}.client-iam.assume-role": "arn:aws:iam::1:role/lake"}
    with running_issuer() as issuer:
        settings = lab.bucket().warehouse("refcache") | vending | settings_for(issuer)
        with lab.own_refcache(f"{REFCACHE}, vending", settings) as server:
            server.api.headers = signed_in(server.api, issuer.token("loader", [])).headers
            own = create_tables(server, "read", len(tables), snapshots=3)
            reader = signed_in(server.api, issuer.token("reader", ["readers"]))
            reader.headers["X-Iceberg-Access-Delegation"] = "vended-credentials"
            before = storage_calls(server, "credentials")
            for table in own:
                require(reader.get(table.path)["storage-credentials"], "No credentials were vended.")
            work = "Load a table, signed in, with vended credentials"
            entrants = [Entrant(server, loads(reader, own)), Entrant(plain, loads(plain.api, tables), f"{REFCACHE}, plain")]
            vended, unsigned = lab.compare(work, entrants, CONNECTIONS).values()
            lab.target(f"{work}, against plain", 100 * vended.median / unsigned.median, "at least", 60, "%")
            calls = storage_calls(server, "credentials") - before
            lab.target("STS calls for each caller and table", calls / len(own), "at most", 1)


def load_granted(lab: Lab) -> None:
    """Loads by the holder of a key, among 10,000 grants, against loads without sign-in."""
    first = "refcache_key_" + secrets.token_hex(32)
    keys = {
        "nessie.server.authentication.enabled": "true",
        "nessie.server.authentication.anonymous-paths": Refcache.ready_path,
        "refcache.access.first-key": first,
        # The lab reads a ref to see that a server has started.
        "nessie.server.authorization.enabled": "true",
        "nessie.server.authorization.rules.start": "role == '' && op == 'VIEW_REFERENCE'",
    }
    warehouse = lab.bucket().warehouse("refcache")
    with lab.own_refcache(f"{REFCACHE}, signed in", warehouse | keys) as server, lab.own_refcache(f"{REFCACHE}, open", warehouse) as plain:
        server.api.headers = signed_in(server.api, first).headers
        tables = [create_tables(each, "granted", lab.size(1000), snapshots=3) for each in (server, plain)]
        # A tenth are the reader's own.
        grants = [{"role": f"team-{i % 10}", "level": "read", "namespace": f"space{i}"} for i in range(9_999)]
        grants.append({"role": "team-0", "level": "read", "namespace": "granted"})
        server.api.send(Request.of_json("POST", "/api/access/grants", {"grants": grants})).json()
        key = server.api.send(Request.of_json("POST", "/api/access/keys", {"name": "reader", "roles": ["team-0"]})).json()["key"]
        reads = loads(signed_in(server.api, key), tables[0])
        work = "Load a table, signed in, among 10,000 grants"
        granted, unsigned = lab.compare(work, [Entrant(server, reads), Entrant(plain, loads(plain.api, tables[1]))], CONNECTIONS).values()
        lab.target(f"{work}, against open", 100 * granted.median / unsigned.median, "at least", 90, "%")
        with server.awake():
            reads(CONNECTIONS, 1)
            before = server.data_queries()
            count = reads(CONNECTIONS, lab.options.seconds).requests
            lab.target(f"Queries during {count:,} such loads", server.data_queries() - before, "at most", 0)


def commit_table(lab: Lab) -> None:
    """Iceberg REST appends by 1 and by 16 writers, each to tables of its own."""
    entrants = [
        Entrant(server, Appends(server.api, lab.iceberg_tables(server, "written", snapshots=0)))
        for server in lab.lakes()
    ]
    for writers, work, bound in ((1, "Append (REST), 1 writer", 2), (16, "Append (REST), 16 writers", 5)):
        figures = lab.compare(work, entrants, writers)
        require(not figures[REFCACHE].failures, "An append failed.")
        if NESSIE in figures:
            lab.target_against_nessie(figures, "at least", bound)
    lake = lab.lake()
    reads, writes = storage_calls(lake, "read"), storage_calls(lake, "write")
    count = entrants[0].load(16, 1).requests
    lab.target("Storage writes for each append", (storage_calls(lake, "write") - writes) / count, "at most", 1)
    lab.target("Storage reads for each append", (storage_calls(lake, "read") - reads) / count, "at most", 0)


def one_hot_table(lab: Lab) -> None:
    """250 REST writers that all append to one table, and start again after each conflict."""
    server = lab.lake()
    [table] = create_tables(server, "hot", 1, snapshots=1)
    statuses: Counter[int] = Counter()
    snapshot_ids = itertools.count(2)

    def write() -> Client:
        while True:
            loaded = (yield Request("GET", f"{table.path}?snapshots=refs")).json()["metadata"]
            seen = replace(table, snapshots=loaded["last-sequence-number"])
            response = yield seen.append_to(loaded["current-snapshot-id"], next(snapshot_ids))
            statuses[response.status] += 1

    before = storage_calls(server, "write")
    drive([(server.api, write()) for _ in range(250)], 3 * lab.options.seconds)
    landed = server.api.get(table.path)["metadata"]["last-sequence-number"] - 1
    require(landed == statuses[200] > 0, f"{landed} appends landed, and the answers were {statuses}.")
    work = "250 writers on one table"
    for status, count in sorted(statuses.items()):
        lab.record(f"{work}: status {status}", server.name, "answers", count)
    lab.target(f"{work}: 5xx answers", sum(statuses[each] for each in statuses if each >= 500), "at most", 0)
    lab.target(f"{work}: files that did not land", storage_calls(server, "write") - before - landed, "at most", 0)
