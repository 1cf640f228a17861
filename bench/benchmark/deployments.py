"""The products under test, each as a set of nodes on one database."""
import secrets
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from .api import TREES, Endpoint, Request
from .errors import require
from .jvm import Jvm
from .postgres import Database
from .programs import free_port

REFCACHE = "Refcache"
NESSIE = "Nessie"
NESSIE_UNCACHED = "Nessie, ref cache off"
REFERENCE = "Iceberg's reference server"
BARE = "Bare Quarkus"
PERSIST = "nessie.version.store.persist"

Launch = Callable[[dict[str, str]], Jvm]


class Deployment:
    ready_path = f"{TREES}/main"

    def __init__(self, name: str, launch: Launch, settings: dict[str, str]) -> None:
        self.name = name
        self.nodes: list[Jvm] = []
        self._launch = launch
        self._settings = settings

    @property
    def api(self) -> Endpoint:
        return self.nodes[0].api

    def node_settings(self, index: int) -> dict[str, str]:
        return listen_on("127.0.0.1", free_port())

    def resize(self, count: int) -> None:
        """Starts or stops the last nodes, so the first stays warm."""
        leaving, self.nodes = self.nodes[count:], self.nodes[:count]
        for node in leaving:
            node.finish_recording()
            node.signal(signal.SIGCONT)
            node.signal(signal.SIGTERM)
        for node in leaving:
            node.await_end()
        # One at a time: Nessie's nodes race to create their tables.
        while len(self.nodes) < count:
            self.add_node()

    def add_node(self) -> float:
        """Returns the seconds from launch to the first answer."""
        self.nodes.append(self._launch(self.node_settings(len(self.nodes)) | self._settings))
        return self.nodes[-1].await_answer(self.ready_path)

    def rest(self) -> None:
        """Freezes the nodes: they stay warm, and take no processor time from another's run."""
        for node in self.nodes:
            node.signal(signal.SIGSTOP)

    @contextmanager
    def awake(self) -> Iterator[None]:
        for node in self.nodes:
            node.signal(signal.SIGCONT)
        try:
            yield
        finally:
            self.rest()


def listen_on(host: str, management_port: int) -> dict[str, str]:
    return {
        "quarkus.http.host": host,
        "quarkus.http.port": str(free_port()),
        "quarkus.management.host": host,
        "quarkus.management.port": str(management_port),
    }


class Bare(Deployment):
    ready_path = "/route"


class Catalog(Deployment):
    """A server of catalog APIs."""

    iceberg_root = "/iceberg/v1/main"

    def __init__(
        self, name: str, launch: Launch, database: Database, settings: dict[str, str]
    ) -> None:
        super().__init__(name, launch, settings)
        self.database = database


class Reference(Catalog):
    """It speaks only Iceberg's protocol, and has no branches."""

    ready_path = "/v1/config"
    iceberg_root = "/v1"

    def __init__(self, launch: Launch, database: Database, settings: dict[str, str]) -> None:
        url, user, password = database.settings("").values()
        base = {"uri": url, "jdbc.user": user, "jdbc.password": password, "clients": "16"}
        base |= {"jdbc.schema-version": "V1", "jdbc.strict-mode": "true"}
        super().__init__(REFERENCE, launch, database, base | settings)


class Nessie(Catalog):
    def __init__(
        self, name: str, launch: Launch, database: Database, nodes: int, settings: dict[str, str]
    ) -> None:
        base = database.settings("quarkus.datasource.postgresql") | {
            "nessie.version.store.type": "JDBC2",
            f"{PERSIST}.jdbc.datasource": "postgresql",
            "quarkus.otel.sdk.disabled": "true",
            "quarkus.http.access-log.enabled": "false",
            "quarkus.google.cloud.enable-metadata-server": "false",
        }
        # Its peers share one port number, and it ignores 127.0.0.1 as a peer.
        self._hosts = [f"127.0.0.{2 + index}" for index in range(nodes)]
        self._management_port = free_port()
        if nodes > 1:
            names = ",".join(f"={host}" for host in self._hosts)
            base[f"{PERSIST}.cache-invalidations.service-names"] = names
            base[f"{PERSIST}.cache-invalidations.valid-tokens"] = secrets.token_hex(16)
        super().__init__(name, launch, database, base | settings)

    def node_settings(self, index: int) -> dict[str, str]:
        return listen_on(self._hosts[index], self._management_port)


class Refcache(Catalog):
    # One token for the run, so that deployments can share a database.
    token = secrets.token_hex(16)

    def __init__(
        self, name: str, launch: Launch, database: Database, settings: dict[str, str]
    ) -> None:
        base = database.settings("quarkus.datasource")
        base[f"{PERSIST}.cache-invalidations.valid-tokens"] = self.token
        super().__init__(name, launch, database, base | settings)
        self.management_ports: list[int] = []
        """Where they must be known before the nodes start."""

    def node_settings(self, index: int) -> dict[str, str]:
        return listen_on("127.0.0.1", self.management_ports[index] if self.management_ports else free_port())

    def rest(self) -> None:
        """A frozen node would lose its lease, so Refcache idles instead."""

    def resize(self, count: int) -> None:
        super().resize(count)
        self.await_caching()

    def await_caching(self) -> None:
        deadline = time.monotonic() + 60
        for index, node in enumerate(self.nodes):
            while self.metric("refcache_caching", node=index) < self.metric(
                "refcache_caching_wanted", node=index
            ):
                require(time.monotonic() < deadline, f"A node does not cache: see {node.log}")
                time.sleep(0.1)

    def metric(self, name: str, label: str = "", node: int = 0, optional: bool = False) -> float:
        """The sum of a metric's series, or of those that have a label such as kind="refs"."""
        text = self.nodes[node].management.send(Request("GET", "/q/metrics")).body.decode()
        values = [
            float(line.rpartition(" ")[2])
            for line in text.splitlines()
            if line.startswith((f"{name} ", f"{name}{{")) and label in line
        ]
        require(values or optional, f"There is no metric {name} {label}")
        return sum(values)

    def data_queries(self, node: int = 0) -> float:
        """A node's reads of refs and objects from the database."""
        name = "refcache_database_queries_total"
        return self.metric(name, 'kind="refs"', node) + self.metric(name, 'kind="objects"', node)

    def flush(self) -> None:
        """Returns once the first node's caches are empty. The answer would take a lease term."""
        with closing(self.nodes[0].management.connect()) as connection:
            authorization = {"Authorization": f"Bearer {self.token}"}
            connection.request("POST", "/refcache/flush", headers=authorization)
            deadline = time.monotonic() + 10
            while self.metric("refcache_cache_entries") > 0:
                require(time.monotonic() < deadline, "The flush did not empty the caches.")
                time.sleep(0.05)
