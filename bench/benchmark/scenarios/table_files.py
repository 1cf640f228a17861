"""Work that reads tables' manifests: merges, and the collection of files."""
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from subprocess import PIPE
from tempfile import TemporaryDirectory

from .. import api, programs
from ..api import Request
from ..deployments import REFCACHE, Refcache
from ..errors import require
from ..lab import Lab
from ..lakes import create_tables
from ..minio import Bucket
from ..relay import relay
from .delays import STORAGE_MS
from .iceberg import storage_calls
from .lifecycle import SERVER, run_command

WARM_UP_MERGES = 100
MERGES = 30


def merge_table(lab: Lab) -> None:
    """Merges one append into a table that took another, with 1,000 files and with 100,000."""
    sizes = {"small": 1000, "large": lab.size(100_000)}
    rounds = range(lab.size(WARM_UP_MERGES) + MERGES)
    times: dict[str, list[float]] = {name: [] for name in sizes}
    with local_lake(lab) as (server, _):
        for name in sizes:
            create_tables(server, name, 1, 0)
        fill(lab, server, [("main", name, size) for name, size in sizes.items()])
        fork = server.api.tip("main")
        sides: list[Append] = [(f"{name}-{side}", name, 1) for name in sizes for side in ("source", "target")]
        for branch, _name, _files in sides:
            server.api.send(api.create_ref(branch, "BRANCH", fork)).json()
        fill(lab, server, sides)
        for number in rounds:
            for name in sizes:
                target, tip = f"{name}-{number}", server.api.tip(f"{name}-target")
                server.api.send(api.create_ref(target, "BRANCH", tip)).json()
                merge = api.merge(target, tip, f"{name}-source", server.api.tip(f"{name}-source"))
                began = time.monotonic()
                answer = server.api.send(merge).json()
                times[name].append(1000 * (time.monotonic() - began))
                require(answer["wasApplied"], f"The merge was not applied: {answer}")
        for name, size in sizes.items():
            table = server.api.get(f"/iceberg/v1/{name}-0/namespaces/{name}/tables/t0")["metadata"]
            require(table["snapshots"][-1]["summary"]["total-data-files"] == str(size + 2), "A file is missing.")
    small, large = (
        lab.record(f"Merge one append, {size:,} files", REFCACHE, "ms", *times[name][-MERGES:])
        for name, size in sizes.items()
    )
    lab.target("Merge one append, 100,000 files against 1,000", large.median / small.median, "at most", 2, "x")


def branch_age(lab: Lab) -> None:
    """A branch that appends and is refreshed from main, which appends too, 500 times; storage is 20 ms away for the merges."""
    rounds, bucket, database = lab.size(500), lab.bucket(), lab.postgres.create_database()
    client = {name: value for name, value in bucket.file_io("age").items() if name != "warehouse"}
    times: list[float] = []
    reads: list[float] = []
    with ExitStack() as stack:
        near = stack.enter_context(lab.own_refcache(settings=bucket.warehouse("age"), database=database))
        settings = Bucket(stack.enter_context(relay(bucket.port, STORAGE_MS))).warehouse("age")
        far = stack.enter_context(lab.own_refcache(settings=settings, database=database))
        create_tables(near, "age", 1, 0)
        near.api.send(api.create_ref("old", "BRANCH", near.api.tip("main"))).json()
        fill_more = stack.enter_context(filler(lab, near, client))
        for _ in range(rounds):
            fill_more([("main", "age", 10), ("old", "age", 10)])
            before = storage_calls(far)
            began = time.monotonic()
            far.api.send(api.merge("old", far.api.tip("old"), "main", far.api.tip("main"))).json()
            times.append(1000 * (time.monotonic() - began))
            reads.append(storage_calls(far) - before)
        table = far.api.get("/iceberg/v1/old/namespaces/age/tables/t0")["metadata"]
        require(table["snapshots"][-1]["summary"]["total-data-files"] == str(20 * rounds), "A file is missing.")
        fill_more([("main", "age", 10)])
        far.flush()
        began = time.monotonic()
        far.api.send(api.merge("old", far.api.tip("old"), "main", far.api.tip("main"))).json()
        lab.record(f"Refresh {rounds + 1}, with empty caches", REFCACHE, "ms", 1000 * (time.monotonic() - began))
    tenth = rounds // 10
    for what, unit, samples in (("time", "ms", times), ("storage calls", "calls", reads)):
        young = lab.record(f"Refreshes {tenth + 1} to {2 * tenth}: {what}", REFCACHE, unit, *samples[tenth : 2 * tenth])
        old = lab.record(f"Refreshes {rounds - tenth + 1} to {rounds}: {what}", REFCACHE, unit, *samples[-tenth:])
        lab.target(f"Refresh a branch of six times the age: {what}", old.median / young.median, "at most", 1.5, "x")


def many_tables(lab: Lab) -> None:
    """Merges and transactions of 500 tables, with empty caches and storage 50 ms away."""
    count, bucket, database = lab.size(500), lab.bucket(), lab.postgres.create_database()
    client = {name: value for name, value in bucket.file_io("many").items() if name != "warehouse"}
    client["header.X-Iceberg-Access-Delegation"] = "none"
    with lab.own_refcache(settings=bucket.warehouse("many"), database=database) as near:
        create_tables(near, "many", count, 0)
        names = [f"many.t{index}" for index in range(count)]
        fill(lab, near, [("main", name, 1) for name in names], client)
        for branch in ("source", "target"):
            near.api.send(api.create_ref(branch, "BRANCH", near.api.tip("main"))).json()
        fill(lab, near, [(branch, name, 1) for branch in ("source", "target") for name in names], client)
        tips = {branch: near.api.tip(branch) for branch in ("main", "source", "target")}
    change = {"requirements": [], "updates": [{"action": "set-properties", "updates": {"owner": "etl"}}]}
    body = {"table-changes": [change | {"identifier": {"namespace": ["many"], "name": f"t{index}"}} for index in range(count)]}

    def merge(branch: str, tip: str) -> Request:
        return api.merge(branch, tip, "source", tips["source"])

    def transaction(branch: str, _tip: str) -> Request:
        return Request.of_json("POST", f"/iceberg/v1/{branch}/transactions/commit", body)

    works = [
        (f"Merge {count} tables that both sides appended to", "target", merge),
        (f"Merge {count} tables that one side appended to", "main", merge),
        (f"Transaction of {count} tables", "main", transaction),
    ]
    cold = {"refcache.cache.warm-start": "0"}
    with relay(bucket.port, 50) as port, lab.own_refcache(settings=Bucket(port).warehouse("many") | cold, database=database) as far:
        for number, (work, start, request) in enumerate(works):
            times = []
            for branch in (f"run-{number}-{run}" for run in range(4)):
                far.api.send(api.create_ref(branch, "BRANCH", tips[start])).json()
                far.flush()
                began = time.monotonic()
                answer = far.api.send(request(branch, tips[start]))
                times.append(time.monotonic() - began)
                require(answer.status in (200, 204), f"{work} gave {answer.status}: {answer.body[:300]!r}")
            lab.record(f"{work}: the node's first", REFCACHE, "s", times[0])
            lab.target(f"{work}, storage 50 ms away", lab.record(work, REFCACHE, "s", *times[1:]).median, "at most", 15, "s")


def collect(lab: Lab) -> None:
    """The runs that condemn and delete in 256 MiB, on 100,000 files and on a million, half of them unneeded."""
    small, large = (time_collection(lab, lab.size(size)) for size in (100_000, 1_000_000))
    lab.target("Growth of gc's time per file, from 100,000 to 1,000,000 in 256 MiB", large / small / 10, "at most", 1.5, "x")


def time_collection(lab: Lab, size: int) -> float:
    with local_lake(lab) as (server, settings):
        create_tables(server, "kept", 1, 0)
        dropped = create_tables(server, "dropped", 1, 0)[0]
        fill(lab, server, [("main", "kept", size // 2), ("main", "dropped", size // 2)])
        require(server.api.send(Request("DELETE", dropped.path + "?purgeRequested=true")).status == 204, "The drop failed.")
        arguments = "gc", "--keep", "0s", "--wait", "0s", "--delete"
        first, second = (run_command(lab, server.database, *arguments, more=settings) for _ in range(2))
    require(first.result["deleted"]["files"] == 0, f"The first run deleted: {first.result}")
    require(min(second.result[part]["files"] for part in ("deleted", "needed")) > size // 2, f"Short: {second.result}")
    lab.record(f"Condemn, {size:,} files", SERVER, "s", first.seconds)
    lab.record(f"Delete, {size:,} files", SERVER, "s", second.seconds)
    return first.seconds + second.seconds


@contextmanager
def local_lake(lab: Lab) -> Iterator[tuple[Refcache, dict[str, str]]]:
    with TemporaryDirectory(dir="/var/tmp") as folder:
        settings = {"nessie.catalog.warehouses.lake.location": folder}
        with lab.own_refcache(settings=settings) as server:
            yield server, settings


Append = tuple[str, str, int | str]
"""A branch, a table or the namespace of a table t0, and a number of files, "stream APPENDS" or "compact"."""


@contextmanager
def filler(lab: Lab, server: Refcache, file_io: dict[str, str] | None = None, bucket: str = "") -> Iterator[Callable[[list[Append]], None]]:
    root = f"http://{server.api.host}:{server.api.port}/iceberg"
    command = [str(lab.options.jdk / "bin" / "java"), f"-Dlake={bucket}", *programs.reference_arguments("TableFiller")]
    command += [f"{name}={value}" for name, value in (file_io or {}).items()]
    log = programs.OUTPUT / "logs" / "filler.log"
    with log.open("w") as errors, subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, text=True) as process:

        def append(appends: list[Append]) -> None:
            assert process.stdin and process.stdout
            for branch, name, files in appends:
                print(f"{root}/{branch} {name if '.' in name else name + '.t0'} {files}", file=process.stdin, flush=True)
                require("done\n" in process.stdout, f"Filling the tables failed: see {log}")

        yield append


def fill(lab: Lab, server: Refcache, appends: list[Append], file_io: dict[str, str] | None = None) -> None:
    with filler(lab, server, file_io) as append:
        append(appends)
