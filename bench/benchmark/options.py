"""The command line."""
import argparse
from dataclasses import dataclass
from pathlib import Path

from .programs import newest_jdk

# Starts and measured runs take about six minutes on two cores; this keeps the whole under 15.
DEFAULT_RUN_WARM_UP_SECONDS = 480


@dataclass(frozen=True)
class Options:
    scenarios: list[str]
    uncached: bool
    alone: bool
    quick: bool
    profile: bool
    build: bool
    publish: Path | None
    show: Path | None
    rounds: int
    seconds: int
    warm_up: int
    warm_up_total: float
    heap: str
    jdk: Path
    settings: dict[str, str]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def setting(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def parse(descriptions: dict[str, str], default: list[str]) -> Options:
    listing = "\n".join(
        f"{'*' if name in default else ' '} {name:18}{text}" for name, text in descriptions.items()
    )
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Measures Refcache beside Nessie and a bare Quarkus route.",
        epilog=f"scenarios:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO", help="default: those marked *")
    add("--all", action="store_true", help="every scenario; implies --uncached")
    add("--uncached", action="store_true", help="also measure Nessie with its ref cache off")
    add("--alone", action="store_true", help="leave out Nessie and the bare route")
    add("--quick", action="store_true", help="small and unwarmed: tests the scenarios, no more")
    add("--profile", action="store_true", help="record Refcache with JFR after its warm-up")
    add("--no-build", dest="build", action="store_false", help="use target/quarkus-app as it is")
    add("--publish", type=Path, metavar="RESULTS", help="measure nothing; put a run in results.md")
    add("--show", type=Path, metavar="RESULTS", help="measure nothing; print a run's figures")
    add("--rounds", type=positive, default=3, help="runs of each server (default: 3)")
    add("--seconds", type=positive, default=2, help="length of a run (default: 2)")
    add("--warm-up", type=positive, default=60, help="most seconds for a warm-up (default: 60)")
    add("--heap", default="1g", help="of every server (default: 1g)")
    add("--jdk", type=Path, help="of every server (default: the newest installed)")
    add(
        "--set",
        dest="settings",
        type=setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting for Refcache",
    )
    values = vars(parser.parse_intermixed_args())
    for name in values["scenarios"]:
        if name not in descriptions:
            parser.error(f"there is no scenario {name}; there are: {', '.join(descriptions)}")
    values["warm_up_total"] = float("inf")
    if values.pop("all"):
        values |= {"scenarios": list(descriptions), "uncached": True}
    elif not values["scenarios"]:
        values |= {"scenarios": default, "warm_up_total": DEFAULT_RUN_WARM_UP_SECONDS}
    if values["quick"]:
        values |= {"rounds": 1, "seconds": 1, "warm_up": 0}
    values |= {
        "jdk": (values["jdk"] or newest_jdk()).resolve(),
        "settings": dict(values["settings"]),
    }
    return Options(**values)
