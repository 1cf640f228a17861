"""What a start costs."""
import time

from ..deployments import Refcache
from ..lab import Lab

SETTLE_SECONDS = 1


def start(lab: Lab) -> None:
    """Time to the first answer on an existing database, and resident memory a second later."""
    servers = lab.catalogs()
    seconds: dict[str, list[float]] = {server.name: [] for server in servers}
    memory: dict[str, list[float]] = {server.name: [] for server in servers}
    for _ in range(lab.options.rounds):
        for server in servers:
            server.resize(0)
            seconds[server.name].append(server.add_node())
            time.sleep(SETTLE_SECONDS)
            memory[server.name].append(server.nodes[0].resident_mebibytes())
            if isinstance(server, Refcache):
                # It cannot be frozen, so it must have finished starting before Nessie starts.
                server.await_caching()
            server.rest()
    for work, unit, samples, bound in (
        ("Start time", "s", seconds, 0.75),
        ("Resident memory after start", "MiB", memory, 0.5),
    ):
        figures = {name: lab.record(work, name, unit, *own) for name, own in samples.items()}
        lab.target_against_nessie(figures, "at most", bound)
