"""Runs the chosen scenarios and reports."""
import datetime
import os
import re
import shutil
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from . import options, programs, report, results
from .errors import BenchmarkError, require
from .lab import Lab
from .publishing import TRIAL, publish
from .results import Outcome
from .scenarios import DEFAULT, SCENARIOS


def main() -> int:
    """Returns 1 if a scenario failed. A missed target is reported, and is no failure."""
    # Frozen servers would outlive a run that ended without cleaning up.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        chosen = options.parse(
            {name: run.__doc__ or "" for name, run in SCENARIOS.items()}, DEFAULT
        )
        if chosen.publish:
            publish(results.load(chosen.publish), list(SCENARIOS))
            return 0
        if chosen.show:
            for outcome in results.load(chosen.show):
                print(f"\n{outcome.scenario}: {outcome.conditions}")
                print(outcome.error or report.figure_table([outcome]))
            return 0
        require(shutil.which("wrk"), "wrk is not on PATH.")
        with ExitStack() as stack:
            outcomes = run_scenarios(Lab(chosen, stack))
    except (BenchmarkError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 1 if any(outcome.error for outcome in outcomes) else 0


def run_scenarios(lab: Lab) -> list[Outcome]:
    file = programs.OUTPUT / f"results-{datetime.datetime.now():%Y%m%d-%H%M%S}.json"
    conditions = describe_conditions(lab)
    print(conditions, flush=True)
    outcomes = []
    for name, scenario in SCENARIOS.items():
        if name not in lab.options.scenarios:
            continue
        outcome = lab.outcome = Outcome(name, conditions)
        start = time.monotonic()
        try:
            scenario(lab)
        except Exception as error:  # An answer of the wrong shape, too, fails only its scenario.
            outcome.error = f"{type(error).__name__}: {error}"
        lab.finish_profiles()
        outcome.seconds = round(time.monotonic() - start, 1)
        outcomes.append(outcome)
        results.save(outcomes, file)
        print(f"\n{name} ({outcome.seconds:.0f} s)")
        print(outcome.error or report.figure_table([outcome]), flush=True)
    print(f"\n{report.target_table(outcomes)}\n\nResults: {file}")
    return outcomes


def describe_conditions(lab: Lab) -> str:
    chosen = lab.options
    models = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    processor = models[0] if models else os.uname().machine
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    try:
        revision = programs.output_of("git", "describe", "--always", "--dirty")
    except (BenchmarkError, OSError):
        revision = "of unknown revision"
    settings = "".join(f", {name}={value}" for name, value in chosen.settings.items())
    return (
        (TRIAL if chosen.quick or chosen.profile or chosen.alone else "")
        + f"Refcache {revision}{settings}; Nessie {programs.NESSIE_VERSION};"
        f" PostgreSQL {lab.postgres.version()}; Java {programs.java_version(chosen.jdk)},"
        f" -Xmx{chosen.heap}; {len(os.sched_getaffinity(0))} cores ({processor}), {memory:.0f} GiB;"
        f" {chosen.rounds} runs of {chosen.seconds} s; {datetime.date.today()}"
    )
