"""A catalog that runs for long: large metadata, a month of commits, nightly maintenance, and moving in."""
import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import api, programs
from ..api import Endpoint, Request
from ..deployments import REFCACHE, Refcache
from ..errors import require
from ..lab import Lab
from ..lakes import SCHEMA, Table, create_tables
from ..minio import Bucket
from .delays import STORAGE_MS
from .lifecycle import SERVER, run_command
from .table_files import filler, local_lake

CHART_HEAP = "1075m"
MINUTES_PER_MONTH = 30 * 24 * 60
SECONDS_PER_DAY = 10


def large_metadata(lab: Lab) -> None:
    """With the chart's heap: eight tables of 8 MB at a commit and a load a second each, and then one at the limit."""
    with TemporaryDirectory(dir="/var/tmp") as folder:
        with lab.own_refcache(settings={"nessie.catalog.warehouses.lake.location": folder}, heap=CHART_HEAP) as server:
            create_tables(server, "large", 0, 0)
            tables = [register(server, Path(folder, f"t{index}"), lab.size(8_000_000)) for index in range(8)]
            for table in tables:
                stream(server.api, table, 3, 0)
            with ThreadPoolExecutor(len(tables)) as pool:
                began = time.monotonic()
                runs = list(pool.map(lambda table: stream(server.api, table, 30, 1), tables))
                lab.record("Eight tables of 8 MB: commits a second", REFCACHE, "per second", 240 / (time.monotonic() - began))
            largest = stream(server.api, register(server, Path(folder, "largest"), lab.size(66_000_000)), 20, 0)
    for work, rounds in (("Eight tables of 8 MB", [each for run in runs for each in run]), ("A table of 66 MB", largest)):
        lab.record(f"{work}: commit", REFCACHE, "ms", *(each[0] for each in rounds))
        lab.record(f"{work}: first load after it", REFCACHE, "ms", *(each[1] for each in rounds))
        lab.target(f"{work}: refusals", sum(each[2] for each in rounds), "at most", 0)


def register(server: Refcache, directory: Path, size: int) -> Table:
    """A table of that many bytes, whose snapshots are recent and as long as Spark's."""
    now, location = int(time.time() * 1000), f"file://{directory}"
    summary = {"operation": "append"} | {f"total-count-{index}": "123456789" for index in range(20)}

    def snapshot(number: int) -> dict[str, object]:
        return {"snapshot-id": number, "parent-snapshot-id": number - 1, "sequence-number": number, "timestamp-ms": now} | {
            "summary": summary, "manifest-list": f"{location}/metadata/snap-{number:060}.avro"}

    count = size // (len(json.dumps(snapshot(99_999), separators=(",", ":"))) + 52)
    metadata = {
        "format-version": 2, "table-uuid": "00000000-0000-4000-8000-000000000000", "location": location,
        "last-sequence-number": count, "last-updated-ms": now, "last-column-id": 1, "last-partition-id": 999,
        "schemas": [SCHEMA | {"schema-id": 0}], "current-schema-id": 0, "current-snapshot-id": count,
        "partition-specs": [{"spec-id": 0, "fields": []}], "default-spec-id": 0,
        "sort-orders": [{"order-id": 0, "fields": []}], "default-sort-order-id": 0,
        "snapshots": [snapshot(number) for number in range(1, count + 1)],
        "snapshot-log": [{"snapshot-id": number, "timestamp-ms": now} for number in range(1, count + 1)],
    }
    (directory / "metadata").mkdir(parents=True)
    (directory / "metadata/v1.metadata.json").write_text(json.dumps(metadata, separators=(",", ":")))
    namespace = f"{server.iceberg_root}/namespaces/large"
    body = {"name": directory.name, "metadata-location": f"{location}/metadata/v1.metadata.json"}
    server.api.send(Request.of_json("POST", f"{namespace}/register", body)).json()
    return Table(f"{namespace}/tables/{directory.name}", location, count)


def stream(endpoint: Endpoint, table: Table, commits: int, interval: float) -> list[tuple[float, float, int]]:
    """For each commit: its milliseconds, those of the load after it, and how many of the two were refused."""
    rounds, start = [], time.monotonic()
    with closing(endpoint.connect()) as connection:
        for number in range(commits):
            began = time.monotonic()
            commit = endpoint.send_on(connection, table.append())
            committed = time.monotonic()
            table.snapshots += commit.status == 200
            load = endpoint.send_on(connection, Request("GET", table.path))
            require(load.status != 200 or b'"current-snapshot-id":%d,' % table.snapshots in load.body[:4000], "A load is stale.")
            rounds.append((1000 * (committed - began), 1000 * (time.monotonic() - committed), (commit.status != 200) + (load.status != 200)))
            time.sleep(max(0, start + (number + 1) * interval - time.monotonic()))
    return rounds


def gc_month(lab: Lab) -> None:
    """gc in 256 MiB, with storage 20 ms away, after a month of a commit a minute to a table that keeps 100 snapshots."""
    commits = lab.size(MINUTES_PER_MONTH)
    seconds, read, needed = collect_from_afar(lab, f"stream {commits}", keeping(100))
    require(needed >= 3 * commits, f"Only {needed} files are needed.")
    lab.target("gc of a month of a commit a minute", seconds, "at most", 120, "s")
    lab.target("gc of a month of a commit a minute: reads", read, "at most", 1000, "MB")


def gc_million(lab: Lab) -> None:
    """gc in 256 MiB, with storage 20 ms away, of a table of a million files."""
    files = lab.size(1_000_000)
    seconds, _, needed = collect_from_afar(lab, files, {})
    require(needed >= files, f"Only {needed} files are needed.")
    lab.target("gc of a million files", seconds, "at most", 180, "s")


def keeping(snapshots: int) -> dict[str, str]:
    return {"history.expire.max-snapshot-age-ms": "1", "history.expire.min-snapshots-to-keep": str(snapshots)}


def set_properties(server: Refcache, table: Table, properties: dict[str, str]) -> None:
    change = {"requirements": [], "updates": [{"action": "set-properties", "updates": properties}]}
    server.api.send(Request.of_json("POST", table.path, change)).json()


def collect_from_afar(lab: Lab, appends: int | str, properties: dict[str, str]) -> tuple[float, float, int]:
    """Returns the seconds and megabytes that a deleting run took, and the files that it found needed."""
    with TemporaryDirectory(dir="/var/tmp") as folder, folder_store(lab, folder, 0) as near, folder_store(lab, folder, STORAGE_MS) as far:
        with lab.own_refcache(settings=near.warehouse("year")) as server:
            set_properties(server, create_tables(server, "stream", 1, 0)[0], properties)
            with filler(lab, server, {"rest-metrics-reporting-enabled": "false"}, folder) as append:
                append([("main", "stream", appends)])
            run = run_command(lab, server.database, "gc", "--keep", "30d", "--delete", more=far.warehouse("year"))
            read = Endpoint("127.0.0.1", far.port).get("/bytes") / 1e6
    require(run.result["unneeded"]["files"] == 0 and not run.result["leftAlone"], f"Wrong: {run.result}")
    lab.record("Time", SERVER, "s", run.seconds)
    lab.record("Read from storage", SERVER, "MB", read)
    return run.seconds, read, run.result["needed"]["files"]


@contextmanager
def folder_store(lab: Lab, folder: str, milliseconds: float) -> Iterator[Bucket]:
    port = programs.free_port()
    command = [str(lab.options.jdk / "bin" / "java"), *programs.reference_arguments("FolderStore"), folder, str(port), f"{milliseconds:.0f}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            require(process.stdout and "ready\n" in process.stdout, "The store did not start.")
            yield Bucket(port)
        finally:
            process.kill()


def soak(lab: Lab) -> None:
    """Thirty days of ten seconds: a stream on main, a branch that is merged, a compaction, and `maintain --keep` of five days."""
    days: list[dict[str, float]] = []
    with local_lake(lab) as (server, settings), filler(lab, server) as append:
        stream_table, batch = create_tables(server, "soak", 2, 0)
        set_properties(server, stream_table, {"history.expire.max-snapshot-age-ms": str(3000 * SECONDS_PER_DAY)})
        policy = "--keep", f"{5 * SECONDS_PER_DAY}s", "--wait", f"{SECONDS_PER_DAY}s", "--delete"
        folder, start, tips = Path(*settings.values()), time.monotonic(), []
        for day in range(12 if lab.options.quick else 30):
            times = []
            for _ in range(48):
                began = time.monotonic()
                append([("main", "soak.t0", "stream 1")])
                times.append(1000 * (time.monotonic() - began))
            branch = f"day-{day}"
            server.api.send(api.create_ref(branch, "BRANCH", server.api.tip("main"))).json()
            append([(branch, "soak.t0", 1), (branch, "soak.t1", "stream 4"), ("main", "soak.t0", "compact")])
            server.api.send(api.merge("main", server.api.tip("main"), branch, server.api.tip(branch))).json()
            server.api.send(Request("DELETE", f"/api/v2/trees/{branch}@{server.api.tip(branch)}")).json()
            append([("main", "soak.t1", "compact")])
            tips.append((time.monotonic(), server.api.tip("main")))
            run_command(lab, server.database, "maintain", *policy, more=settings)
            days.append({
                "Commit time, ms": statistics.median(times),
                "Metadata, bytes": len(server.api.send(Request("GET", stream_table.path)).body),
                "Files in storage": sum(1 for file in folder.rglob("*") if file.is_file()),
                "Storage, bytes": sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()),
                "Live heap beside the caches, MiB": server.nodes[0].live_heap_mebibytes() - server.metric("refcache_cache_size_bytes") / 2**20,
            })
            time.sleep(max(0, start + (day + 1) * SECONDS_PER_DAY - time.monotonic()))
        for number, (_, tip) in enumerate(each for each in tips if each[0] > tips[-1][0] - 4 * SECONDS_PER_DAY):
            server.api.send(api.create_ref(f"kept-{number}", "TAG", tip)).json()
        checked = run_command(lab, server.database, "verify", "--files", more=settings).result["files"]
        rows = server.api.get(batch.path)["metadata"]["snapshots"][-1]["summary"]["total-records"]
        require(checked["refs"] > 2 and int(rows) == 4 * len(days), f"Short: {checked}, {rows} rows")
    lab.target("Tables of kept commits that lack a file", len(checked["lacking"]), "at most", 0)
    half = len(days) // 2
    for measure in days[0]:
        middle = lab.record(f"{measure}: days {half - 1} to {half + 3}", REFCACHE, "", *(day[measure] for day in days[half - 2 : half + 3]))
        last = lab.record(f"{measure}: the last five days", REFCACHE, "", *(day[measure] for day in days[-5:]))
        lab.target(f"{measure}: the month's end against its middle", last.median / middle.median, "at most", 1.2, "x")


def move_in(lab: Lab) -> None:
    """`import --from-iceberg` of 10,000 tables on MinIO, from Nessie and from Iceberg's reference server."""
    count = lab.size(10_000)
    for source in lab.lakes()[1:]:
        tables = create_tables(source, "moved", count, 0)
        settings = lab.bucket().warehouse("") | {"nessie.catalog.warehouses.lake.location": "s3://lake"}
        url = f"http://{source.api.host}:{source.api.port}{source.iceberg_root.split('/v1')[0]}"
        with source.awake(), lab.own_refcache(settings=settings) as server:
            first = run_command(lab, server.database, "import", "--from-iceberg", url, more=settings)
            for table in tables[::100]:
                source.api.send(table.append()).json()
            second = run_command(lab, server.database, "import", "--from-iceberg", url, more=settings)
            require(first.result["tables"] >= count and len(first.result["differences"]) > count, f"Short: {first.result['tables']}")
            require([line["outcome"] for line in second.result["differences"]] == ["UPDATED"] * len(tables[::100]), "The changes did not arrive.")
            for index in range(0, count, 50):
                here = server.api.get(f"{server.iceberg_root}/namespaces/moved/tables/t{index}")
                require(here["metadata-location"] == source.api.get(tables[index].path)["metadata-location"], f"t{index} differs.")
        lab.record(f"Import {first.result['tables']:,} tables from {source.name}", SERVER, "s", first.seconds)
        lab.record(f"Catch up with {len(tables[::100])} changes in {source.name}", SERVER, "s", second.seconds)
