"""Warms servers until they are flat, then measures them in alternating runs."""
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from .deployments import Deployment
from .results import Figure, Run

Load = Callable[[int, int], Run]
"""Runs a number of connections for a number of seconds."""

PER_SECOND = "per second"
# More would starve the JIT compiler on a small machine.
WARM_UP_CONNECTIONS = 2
FLAT_SECONDS = 5
FLAT_GAIN = 1.05
FLAT_COMPILER_SHARE = 0.15
# The optimizing compiler waits for 5,000 calls, so a slow load looks flat long before it is.
FEWEST_REQUESTS = 6000


@dataclass(frozen=True)
class Entrant:
    deployment: Deployment
    load: Load
    label: str = ""
    warm_up_connections: int = WARM_UP_CONNECTIONS

    @property
    def name(self) -> str:
        return self.label or self.deployment.name


@dataclass(frozen=True)
class WarmUp:
    seconds: float
    flat: bool
    requests: int


def warm_up(entrant: Entrant, connections: int, limit_seconds: float, earlier: int) -> WarmUp:
    """Flat means that the last seconds gained nothing and the compiler was nearly idle.

    The rate alone would mislead: it stands still for seconds while a large method is compiled.
    `earlier` counts the requests of this kind in the server's earlier warm-ups.
    """
    nodes = entrant.deployment.nodes
    rates: list[float] = []
    compiling: list[float] = []
    requests = 0
    start = time.monotonic()
    with entrant.deployment.awake():
        while time.monotonic() - start < limit_seconds:
            before = [node.compiler_seconds() for node in nodes]
            run = entrant.load(min(connections, entrant.warm_up_connections), 1)
            rates.append(run.rate)
            requests += run.requests
            compiling.append(max(n.compiler_seconds() - b for n, b in zip(nodes, before)))
            if (
                len(rates) > FLAT_SECONDS
                and earlier + requests >= FEWEST_REQUESTS
                and statistics.mean(rates[-FLAT_SECONDS:]) <= FLAT_GAIN * max(rates[:-FLAT_SECONDS])
                and statistics.mean(compiling[-FLAT_SECONDS:]) <= FLAT_COMPILER_SHARE
            ):
                flat = True
                break
        else:
            flat = False
        if connections > entrant.warm_up_connections:
            # Thread pools and connection pools grow only under the full load.
            entrant.load(connections, 1)
    return WarmUp(round(time.monotonic() - start, 1), flat, requests)


def alternate(
    entrants: list[Entrant], connections: int, rounds: int, seconds: int
) -> list[list[Run]]:
    """Every other round runs backwards, so that drift favours nobody."""
    runs: list[list[Run]] = [[] for _ in entrants]
    order = list(zip(entrants, runs))
    for _ in range(rounds):
        for entrant, own in order:
            with entrant.deployment.awake():
                own.append(entrant.load(connections, seconds))
        order.reverse()
    return runs


def summarize(work: str, server: str, runs: list[Run], warmed: WarmUp) -> Figure:
    return Figure(
        work,
        server,
        PER_SECOND,
        [round(run.rate, 1) for run in runs],
        p50=round(statistics.median(run.p50 for run in runs), 3),
        p99=round(statistics.median(run.p99 for run in runs), 3),
        failures=sum(run.failures for run in runs),
        warm_up_seconds=warmed.seconds,
        flat=warmed.flat,
    )
