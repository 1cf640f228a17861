"""Everything that a scenario may use: servers, data, measuring and recording."""
import itertools
import signal
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import measuring, programs
from .deployments import BARE, NESSIE, NESSIE_UNCACHED, PERSIST, REFCACHE
from .deployments import Bare, Catalog, Deployment, Launch, Nessie, Refcache, Reference
from .errors import require
from .jvm import Jvm
from .lakes import Table, create_tables
from .measuring import Entrant, WarmUp
from .minio import Bucket, Minio
from .options import Options
from .postgres import Database, Postgres
from .results import Figure, Outcome, Relation, Target
from .tables import Tables, load_tables

REF_CACHE_ON = {f"{PERSIST}.reference-cache-ttl": "PT15M"}
SHORTEST_WARM_UP_SECONDS = 3


class Lab:
    """Servers start on first use and stay warm until the run ends.

    All but Refcache are frozen outside `with deployment.awake()`.
    """

    def __init__(self, options: Options, stack: ExitStack) -> None:
        self.options = options
        self.outcome = Outcome("", "")
        self._jvms: list[Jvm] = []
        self._numbers = itertools.count(1)
        self.refcache_jar = programs.refcache_jar(options.build)
        self._refcache_program = programs.with_class_archive(self.refcache_jar, options.jdk)
        self._refcache: Refcache | None = None
        self._lone: Refcache | None = None
        self._bare: Bare | None = None
        self._nessies: dict[tuple[bool, int], Nessie] = {}
        self._tables: dict[tuple[Database, int], Tables] = {}
        self._stack = stack
        self._minio: Minio | None = None
        self._lake: Refcache | None = None
        self._other_lakes: list[Catalog] = []
        self._iceberg_tables: dict[tuple[Database, str], list[Table]] = {}
        self._warm_up_requests: Counter[tuple[Deployment, type]] = Counter()
        self._warm_up_left = options.warm_up_total
        self._logs = programs.OUTPUT / "logs"
        self._logs.mkdir(parents=True, exist_ok=True)
        # /tmp is often held in memory, where fsync costs nothing.
        self._home = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp")))
        self._home.chmod(0o711)
        self.postgres = Postgres(self._home / "postgres", self._logs / "postgres.log")
        stack.callback(self.postgres.stop)
        stack.callback(self._kill_servers)
        self.postgres.await_ready()

    def refcache(self, nodes: int = 1) -> Refcache:
        """The shared Refcache at its default settings, grown or shrunk to `nodes`."""
        if self._refcache is None:
            launch = self._launcher("refcache", self._refcache_program, self.options.heap)
            database = self.postgres.create_database()
            self._refcache = Refcache(REFCACHE, launch, database, self.options.settings)
        self._refcache.resize(nodes)
        return self._refcache

    def lone_refcache(self) -> Refcache:
        """A second one that stays a single node, to measure the first against."""
        if self._lone is None:
            self._lone = self._stack.enter_context(self.own_refcache())
        return self._lone

    @contextmanager
    def own_refcache(
        self,
        name: str = REFCACHE,
        settings: dict[str, str] | None = None,
        heap: str | None = None,
        database: Database | None = None,
        nodes: int = 1,
        program: Path | list[str] | None = None,
    ) -> Iterator[Refcache]:
        """Nodes with settings of their own, by default on an empty database."""
        launch = self._launcher("refcache", program or self._refcache_program, heap or self.options.heap)
        database = database or self.postgres.create_database()
        server = Refcache(name, launch, database, self.options.settings | (settings or {}))
        try:
            server.resize(nodes)
            yield server
        finally:
            server.resize(0)

    def new_nessie(self, name: str, settings: dict[str, str], nodes: int = 1) -> Nessie:
        require(
            programs.java_major(self.options.jdk) >= programs.NESSIE_OLDEST_JAVA,
            f"Nessie needs Java {programs.NESSIE_OLDEST_JAVA} or later: name one with --jdk.",
        )
        launch = self._launcher("nessie", programs.nessie_jar(), self.options.heap)
        server = Nessie(name, launch, self.postgres.create_database(), nodes, settings)
        server.resize(nodes)
        server.rest()
        return server

    def new_reference(self, settings: dict[str, str]) -> Reference:
        launch = self._launcher("reference", programs.reference_arguments(), self.options.heap)
        server = Reference(launch, self.postgres.create_database(), settings)
        server.resize(1)
        server.rest()
        return server

    def catalogs(self, nodes: int = 1, uncached_too: bool = False) -> list[Catalog]:
        """Refcache first; then, unless it runs alone, Nessie with its ref cache on, and off."""
        servers: list[Catalog] = [self.refcache(nodes)]
        if self.options.alone:
            return servers
        for cached in (True, False) if uncached_too and self.options.uncached else (True,):
            if (cached, nodes) not in self._nessies:
                name, settings = (NESSIE, REF_CACHE_ON) if cached else (NESSIE_UNCACHED, {})
                self._nessies[cached, nodes] = self.new_nessie(name, settings, nodes)
            servers.append(self._nessies[cached, nodes])
        return servers

    def bucket(self) -> Bucket:
        if self._minio is None:
            self._minio = Minio(self._home / "minio")
            self._stack.callback(self._minio.stop)
            self._minio.await_ready()
        return self._minio.bucket

    def lake(self, nodes: int = 1) -> Refcache:
        """The shared Refcache that has a warehouse on MinIO, grown or shrunk to `nodes`."""
        if self._lake is None:
            launch = self._launcher("refcache", self._refcache_program, self.options.heap)
            settings = self.options.settings | self.bucket().warehouse("refcache")
            self._lake = Refcache(REFCACHE, launch, self.postgres.create_database(), settings)
        self._lake.resize(nodes)
        return self._lake

    def lakes(self) -> list[Catalog]:
        """That Refcache; then, unless it runs alone, Nessie and Iceberg's reference server."""
        if not self.options.alone and not self._other_lakes:
            reference = self.new_reference(self.bucket().file_io("reference"))
            self._other_lakes = [self.new_nessie(NESSIE, REF_CACHE_ON | self.bucket().warehouse("nessie")), reference]
        return [self.lake(), *self._other_lakes]

    def iceberg_tables(self, server: Catalog, namespace: str, snapshots: int) -> list[Table]:
        """A namespace of 1,000 tables, made once."""
        if (server.database, namespace) not in self._iceberg_tables:
            tables = create_tables(server, namespace, self.size(1000), snapshots)
            self._iceberg_tables[server.database, namespace] = tables
        return self._iceberg_tables[server.database, namespace]

    def bare(self) -> Bare:
        if self._bare is None:
            jar = programs.bare_jar(self.options.build)
            self._bare = Bare(BARE, self._launcher("bare", jar, self.options.heap), {})
            self._bare.resize(1)
            self._bare.rest()
        return self._bare

    def size(self, full: int) -> int:
        """A scenario's data size: a fiftieth in a quick run."""
        return full // 50 if self.options.quick else full

    def tables(self, server: Catalog, count: int = 1000) -> Tables:
        """A branch with that many tables, loaded once. Fork it to change it."""
        if (server.database, count) not in self._tables:
            with server.awake():
                self._tables[server.database, count] = load_tables(server.api, count)
        return self._tables[server.database, count]

    def compare(self, work: str, entrants: list[Entrant], connections: int) -> dict[str, Figure]:
        """Warms, measures and records each entrant. Returns the figures by entrant's name."""
        options = self.options
        warmed = [self.warm_up(each, connections) for each in entrants]
        for entrant in entrants:
            self.profile(entrant.deployment)
        runs = measuring.alternate(entrants, connections, options.rounds, options.seconds)
        figures = [
            measuring.summarize(work, entrant.name, own, warm_up)
            for entrant, own, warm_up in zip(entrants, runs, warmed)
        ]
        self.outcome.figures += figures
        return {figure.server: figure for figure in figures}

    def record(self, work: str, server: str, unit: str, *samples: float) -> Figure:
        figure = Figure(work, server, unit, [round(sample, 6) for sample in samples])
        self.outcome.figures.append(figure)
        return figure

    def target(
        self, claim: str, measured: float, relation: Relation, bound: float, unit: str = ""
    ) -> None:
        self.outcome.targets.append(Target(claim, measured, relation, bound, unit))

    def target_against_nessie(
        self, figures: dict[str, Figure], relation: Relation, bound: float
    ) -> None:
        if NESSIE in figures:
            ours = figures[REFCACHE]
            ratio = ours.median / figures[NESSIE].median
            self.target(f"{ours.work}, against Nessie", ratio, relation, bound, "x")

    def profile(self, server: Deployment) -> None:
        """With --profile, records Refcache's first node from now to the end of the scenario."""
        if self.options.profile and isinstance(server, Refcache):
            server.nodes[0].start_recording(programs.OUTPUT / f"{self.outcome.scenario}.jfr")

    def finish_profiles(self) -> None:
        for jvm in self._jvms:
            jvm.finish_recording()

    def warm_up(self, entrant: Entrant, connections: int) -> WarmUp:
        kind = entrant.deployment, type(entrant.load)
        earlier = self._warm_up_requests[kind]
        limit = min(self.options.warm_up, max(SHORTEST_WARM_UP_SECONDS, self._warm_up_left))
        warmed = measuring.warm_up(entrant, connections, limit, earlier)
        self._warm_up_left -= warmed.seconds
        self._warm_up_requests[kind] += warmed.requests
        return warmed

    def _launcher(self, product: str, program: Path | list[str], heap: str) -> Launch:
        """`program` is a jar, or the arguments that name another."""
        arguments = [f"-Xmx{heap}", "-XX:+ExitOnOutOfMemoryError"]
        if self.options.profile:
            arguments += ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
        arguments += ["-jar", str(program)] if isinstance(program, Path) else program

        def launch(settings: dict[str, str]) -> Jvm:
            name = f"{product}-{next(self._numbers)}"
            log = self._logs / f"{name}.log"
            self._jvms.append(Jvm(self.options.jdk, arguments, settings, self._home / name, log))
            return self._jvms[-1]

        return launch

    def _kill_servers(self) -> None:
        for jvm in self._jvms:
            jvm.signal(signal.SIGKILL)
            jvm.await_end()
