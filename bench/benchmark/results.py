"""What a run found, in the form in which it is saved."""
import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

Relation = Literal["at least", "at most"]


@dataclass(frozen=True)
class Run:
    """One stretch of load."""

    rate: float
    """Successful requests a second."""
    p50: float
    p99: float
    """Both in milliseconds."""
    requests: int
    failures: int = 0


@dataclass(frozen=True)
class Figure:
    work: str
    server: str
    unit: str
    samples: list[float]
    p50: float | None = None
    p99: float | None = None
    failures: int = 0
    warm_up_seconds: float | None = None
    flat: bool = True
    """False if the warm-up reached its time limit first."""

    @property
    def median(self) -> float:
        return statistics.median(self.samples)


@dataclass(frozen=True)
class Target:
    claim: str
    measured: float
    relation: Relation
    bound: float
    unit: str

    @property
    def met(self) -> bool:
        if self.relation == "at least":
            return self.measured >= self.bound
        return self.measured <= self.bound


@dataclass
class Outcome:
    """One scenario's results. A ratio is only ever taken within one outcome."""

    scenario: str
    conditions: str
    """Versions, hardware and options."""
    figures: list[Figure] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    seconds: float = 0
    error: str | None = None


def save(outcomes: list[Outcome], file: Path) -> None:
    file.write_text(json.dumps([asdict(outcome) for outcome in outcomes], indent=1) + "\n")


def load(file: Path) -> list[Outcome]:
    outcomes = []
    for saved in json.loads(file.read_text()):
        saved["figures"] = [Figure(**figure) for figure in saved["figures"]]
        saved["targets"] = [Target(**target) for target in saved["targets"]]
        outcomes.append(Outcome(**saved))
    return outcomes
