"""What the record of changes costs, and how soon the commands answer."""
import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import programs
from ..deployments import REFCACHE
from ..errors import require
from ..lab import Lab
from ..lakes import create_tables
from ..measuring import Entrant
from .commits import writers_on
from .table_files import fill, local_lake

# The last commit whose changes of refs had no record of callers and keys.
BEFORE_THE_RECORD = "25c48de912a63987e3190dab5f512131f6668caa"
WITHOUT = f"{REFCACHE}, no record"

# In this order, each round leaves the catalog as the next one needs it.
COMMANDS = [
    "branch work main~1",
    "branch",
    "tag",
    "tables",
    "show shop.t0",
    "log",
    "diff work...main",
    "merge main --into work",
    "revert HEAD --ref work",
    "restore shop.t0 --source HEAD~1 --ref work",
    "changes",
    "prune --merged",
    "branch -D work",
]


def record_cost(lab: Lab) -> None:
    """Commits with the record of changes, against the last build without it."""
    with lab.own_refcache(program=lab.refcache_jar) as ours:
        with lab.own_refcache(WITHOUT, program=programs.released_jar(BEFORE_THE_RECORD)) as earlier:
            for writers in (1, 16):
                work = f"Commit, {writers} at a time"
                figures = lab.compare(work, [Entrant(each, writers_on(lab, each)) for each in (ours, earlier)], writers)
                require(not figures[REFCACHE].failures, f"{figures[REFCACHE].failures} commits failed.")
                # Round by round, because the machine drifts by more than the difference sought.
                rounds = zip(figures[REFCACHE].samples, figures[WITHOUT].samples)
                cost = 100 * (1 - statistics.median(on / without for on, without in rounds))
                lab.target(f"{work}: lost to the record of changes", cost, "at most", 5, "%")


def server_commands(lab: Lab) -> None:
    """Each command that talks to a server, from the start of its launcher to its exit."""
    seconds: dict[str, list[float]] = {command: [] for command in COMMANDS}
    with local_lake(lab) as (server, _), TemporaryDirectory(dir="/var/tmp") as home:
        count = len(create_tables(server, "shop", lab.size(100), snapshots=0))
        # A revert reads the manifests, so they must exist.
        fill(lab, server, [("main", f"shop.t{index}", 1) for index in range(count) for _ in range(3)])
        launcher = install(lab, Path(home))
        variables = os.environ | {
            "JAVA_HOME": str(lab.options.jdk),
            "REFCACHE_URL": f"http://{server.api.host}:{server.api.port}",
        }
        for _round in range(1 + min(lab.options.rounds, 5)):
            for command, own in seconds.items():
                began = time.monotonic()
                done = subprocess.run([launcher, *command.split()], env=variables, capture_output=True, timeout=60)
                own.append(time.monotonic() - began)
                require(done.returncode == 0, f"{command} failed: {done.stderr!r}")
    # The first round warms the server.
    slowest = max(lab.record(command, REFCACHE, "s", *own[1:]).median for command, own in seconds.items())
    lab.target("The slowest command that talks to a server", slowest, "at most", 1, "s")


def install(lab: Lab, home: Path) -> Path:
    """Lays the program out as the release archive does, with no class archive."""
    scripts = programs.ROOT / "src" / "main" / "dist"
    shutil.copytree(lab.refcache_jar.parent, home / "app", ignore=shutil.ignore_patterns("classes.jsa"))
    shutil.copy(scripts / "java.sh", home / "app")
    (home / "bin").mkdir()
    return Path(shutil.copy(scripts / "refcache", home / "bin"))
