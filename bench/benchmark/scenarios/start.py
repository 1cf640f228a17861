"""What a start costs."""
import time
from contextlib import ExitStack

from .. import programs
from ..deployments import REFCACHE, Refcache
from ..lab import Lab
from ..measuring import Entrant
from .reads import CONNECTIONS, table_reads

SETTLE_SECONDS = 1

# Release 0.1.0.
BEFORE_THE_CLASS_ARCHIVE = "517650a41671beec5f33c75d54beec8bde6e0ec7"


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


def first_seconds(lab: Lab) -> None:
    """The start against that of release 0.1.0, and the reads of a node's first ten seconds."""
    with ExitStack() as stack:
        current, *others = [
            stack.enter_context(lab.own_refcache(name, program=program))
            for name, program in (
                (REFCACHE, None),
                (f"{REFCACHE}, no class archive", lab.refcache_jar),
                (f"{REFCACHE}, released", programs.released_jar(BEFORE_THE_CLASS_ARCHIVE)),
            )
        ]
        tables = lab.tables(current)
        seconds: dict[Refcache, list[float]] = {server: [] for server in (current, *others)}
        for server in seconds:
            server.resize(0)
        for _ in range(2 * lab.options.rounds):
            for server, samples in seconds.items():
                samples.append(server.add_node())
                server.resize(0)
        work = "Time to the first answer"
        ours, _, released = (lab.record(work, server.name, "s", *own) for server, own in seconds.items())
        lab.target(f"{work}, against the released version", 100 * ours.median / released.median, "at most", 70, "%")

        current.add_node()
        reads = table_reads(current.api, tables)
        lab.profile(current)
        work = "Read a table in the first ten seconds"
        first = lab.record(work, REFCACHE, "per second", reads(CONNECTIONS, 10).rate)
        if lab.options.profile:
            # The warm-up would be recorded too.
            return lab.finish_profiles()
        [warm] = lab.compare(work, [Entrant(current, reads, f"{REFCACHE}, warm")], CONNECTIONS).values()
        lab.target(f"{work}, against warm", 100 * first.median / warm.median, "at least", 50, "%")
