"""Scan planning on the server, against the clients' own and the reference server's."""
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from subprocess import PIPE

from .. import programs
from ..api import Request
from ..deployments import REFCACHE, REFERENCE, Catalog, Refcache
from ..errors import require
from ..lab import Lab
from ..lakes import create_tables
from ..minio import Bucket
from ..relay import relay
from .delays import STORAGE_MS
from .iceberg import storage_calls
from .upkeep import CHART_HEAP

SHOPS = 1000
TABLE = "/namespaces/plans/tables/sales"
JAVA = "Iceberg's Java client"
ON_SERVER = {"scan-planning-mode": "server"}
MANIFEST_CACHE = {
    "io.manifest.cache-enabled": "true",
    "io.manifest.cache.max-total-bytes": str(1 << 29),
    "io.manifest.cache.expiration-interval-ms": "0",
}
QUERIES = {
    "id": "One file, by a column's bounds",
    "shop": "A file of each manifest, by partition",
    "day-and-shop": "One file, by a partition that only one manifest has",
}

Timer = Callable[[str], list[float]]


def plan_scan(lab: Lab) -> None:
    """Plans of a million files through Iceberg's Java client: selective ones, whole ones, cold ones, and after a commit."""
    days, bucket = lab.size(1000), lab.bucket()
    with ExitStack() as stack:
        server = stack.enter_context(lake(lab, days))
        ours = stack.enter_context(timer(lab, server, days, ON_SERVER))
        local = stack.enter_context(timer(lab, server, days, MANIFEST_CACHE))
        reference = lab.new_reference(bucket.file_io("plans") | MANIFEST_CACHE)
        stack.callback(reference.resize, 0)
        create_tables(reference, "plans", 0, 0)
        stack.enter_context(reference.awake())
        file = server.api.get(server.iceberg_root + TABLE)["metadata-location"]
        reference.api.send(Request.of_json("POST", "/v1/namespaces/plans/register", {"name": "sales", "metadata-location": file})).json()
        entrants = {REFCACHE: ours, JAVA: local, REFERENCE: stack.enter_context(timer(lab, reference, days, ON_SERVER))}
        # Warm means that each manifest has been read with the columns of the queries.
        for plan in entrants.values():
            plan("columns 0")
        lab.profile(server)
        for query, work in QUERIES.items():
            for plan in entrants.values():
                plan(f"{query} 8")
            before = storage_calls(server, "read")
            rounds = [{name: plan(f"{query} 2") for name, plan in entrants.items()} for _ in range(3)]
            medians = {name: lab.record(work, name, "ms", *middles(each[name] for each in rounds)).median for name in entrants}
            lab.target(f"{work}: against the Java client's own plan", medians[JAVA] / medians[REFCACHE], "at least", 100, "x")
            lab.target(f"{work}: against the reference server", medians[REFERENCE] / medians[REFCACHE], "at least", 20, "x")
            lab.target(f"{work}: reads from storage", storage_calls(server, "read") - before, "at most", 0)
        reference.rest()
        every_file(lab, server, ours, local, days)
        memory(lab, server, ours, days)
        cold(lab, server, days)
        after_append(lab, server, ours)


def middles(rounds: Iterator[list[float]]) -> list[float]:
    return [sorted(times)[len(times) // 2] for times in rounds]


def every_file(lab: Lab, server: Refcache, ours: Timer, local: Timer, days: int) -> None:
    work = "Every file"
    times = [(ours("all 0")[0], local("all 0")[0]) for _ in range(3)]
    own, java = (lab.record(work, name, "ms", *(pair[at] for pair in times)) for at, name in enumerate((REFCACHE, JAVA)))
    lab.target(f"{work}: against the Java client's own plan", java.median / own.median, "at least", 1, "x")
    lab.record(f"{work}: the pages alone, one by one and not parsed", REFCACHE, "ms", *(fetch_pages(server, days) for _ in range(3)))


def fetch_pages(server: Refcache, days: int) -> float:
    requests, files, waited = [Request.of_json("POST", f"{server.iceberg_root}{TABLE}/plan", {})], 0, 0.0
    with closing(server.api.connect()) as connection:
        while requests:
            began = time.monotonic()
            page = server.api.send_on(connection, requests.pop()).body
            waited += time.monotonic() - began
            files += page.count(b'"data-file"')
            tokens = json.loads(b"{" + page[page.rindex(b'"plan-tasks"'):])["plan-tasks"]
            requests += [Request.of_json("POST", f"{server.iceberg_root}{TABLE}/tasks", {"plan-task": token}) for token in tokens]
    require(files == days * SHOPS, f"The pages have {files} files.")
    return 1000 * waited


def memory(lab: Lab, server: Refcache, ours: Timer, days: int) -> None:
    server.flush()
    before = server.nodes[0].live_heap_mebibytes()
    ours("id 0")
    heap = (server.nodes[0].live_heap_mebibytes() - before) * 2**20 / (days * SHOPS)
    lab.record("A file, as the cache counts it", REFCACHE, "bytes", server.metric("refcache_cache_size_bytes") / (days * SHOPS))
    lab.target("Heap for a file, with one column's bounds", lab.record("A file, in the heap", REFCACHE, "bytes", heap).median, "at most", 200, "bytes")


def cold(lab: Lab, near: Refcache, days: int) -> None:
    work = f"One file, by a column's bounds, with empty caches and storage {STORAGE_MS:.0f} ms away"
    with ExitStack() as stack:
        bucket = Bucket(stack.enter_context(relay(lab.bucket().port, STORAGE_MS)))
        far = stack.enter_context(lab.own_refcache(settings=bucket.warehouse("plans"), heap=CHART_HEAP, database=near.database))
        timers = {name: stack.enter_context(timer(lab, far, days, ON_SERVER if name == REFCACHE else {}, bucket)) for name in (REFCACHE, JAVA)}
        times: dict[str, list[float]] = {name: [] for name in timers}
        for _ in range(3):
            far.flush()
            for name, plan in timers.items():
                times[name] += plan("id 0")
    own, java = (lab.record(work, name, "ms", *samples) for name, samples in times.items())
    lab.target(f"{work}: against the Java client's own plan", java.median / own.median, "at least", 1, "x")


def after_append(lab: Lab, server: Refcache, ours: Timer) -> None:
    def reading() -> float:
        return 1000 * server.metric("refcache_storage_calls_seconds_sum", 'operation="read"')

    ours("id 1")
    rounds = []
    for _ in range(150):
        ours("append")
        before = reading()
        first = ours("id 0")[0]
        rounds.append((first, reading() - before, ours("id 0")[0]))
    first, reads, warm = (
        lab.record(work, REFCACHE, "ms", *(each[at] for each in rounds[-30:])).median
        for at, work in enumerate(("The first plan after an append", "Its reads from storage", "The second plan after an append"))
    )
    lab.target("The first plan after an append, without its reads, against the second", (first - reads) / warm, "at most", 2, "x")


def plan_pyiceberg(lab: Lab) -> None:
    """PyIceberg's plan for one of 50,000 files, by a column's bounds. It needs pyiceberg-python on the PATH."""
    days, work = lab.size(50), "One of 50,000 files, through PyIceberg"
    with lake(lab, days) as server:

        def plans(on_server: bool, seconds: int) -> list[float]:
            settings = client_settings(lab.bucket()) | {"uri": root_of(server), "rest-scan-planning-enabled": str(on_server)}
            script = programs.ROOT / "bench" / "reference" / "pyiceberg_plans.py"
            arguments = ["plans.sales", str(days * SHOPS * 100_000), str(seconds), *(f"{name}={value}" for name, value in settings.items())]
            times: list[float] = json.loads(subprocess.check_output(["pyiceberg-python", script, *arguments]))
            return times[1:]

        plans(True, 8)
        own = lab.record(work, REFCACHE, "ms", *middles(plans(True, 2) for _ in range(3)))
        local = lab.record(work, "PyIceberg", "ms", *plans(False, 2))
    lab.target(f"{work}: against its own plan", local.median / own.median, "at least", 100, "x")


@contextmanager
def lake(lab: Lab, days: int) -> Iterator[Refcache]:
    with lab.own_refcache(settings=lab.bucket().warehouse("plans"), heap=CHART_HEAP) as server:
        create_tables(server, "plans", 0, 0)
        with timer(lab, server, days, {}) as run:
            run("create")
        yield server


def root_of(server: Catalog) -> str:
    return f"http://{server.api.host}:{server.api.port}{server.iceberg_root.partition('/v1')[0]}"


def client_settings(bucket: Bucket) -> dict[str, str]:
    settings = {name: value for name, value in bucket.file_io("plans").items() if name != "warehouse"}
    return settings | {"header.X-Iceberg-Access-Delegation": "none", "rest-metrics-reporting-enabled": "false"}


@contextmanager
def timer(lab: Lab, server: Catalog, days: int, settings: dict[str, str], bucket: Bucket | None = None) -> Iterator[Timer]:
    """A client in a process of its own, which takes the commands of PlanTimer."""
    command = [str(lab.options.jdk / "bin" / "java"), "-Xmx2g", *programs.reference_arguments("PlanTimer"), root_of(server), "plans.sales", str(days)]
    command += [f"{name}={value}" for name, value in (client_settings(bucket or lab.bucket()) | settings).items()]
    log = programs.OUTPUT / "logs" / "plans.log"
    with log.open("a") as errors, subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, text=True) as process:

        def run(line: str) -> list[float]:
            assert process.stdin and process.stdout
            print(line, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            require(answer, f"Planning failed: see {log}")
            times: list[float] = json.loads(answer)
            return times

        yield run
