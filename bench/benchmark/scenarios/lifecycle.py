"""The commands that work on a whole repository."""
import json
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..api import TREES, Request
from ..deployments import REFCACHE
from ..errors import require
from ..lab import Lab
from ..postgres import Database
from ..tables import load_tables
from ..writers import Writers

HEAP = "512m"
LIMIT_SECONDS = 120


def commands(lab: Lab) -> None:
    """Export, import, verify and cleanup on 100,000 commits and keys, and on a tenth."""
    full = lab.size(100_000)
    small, large = time_commands(lab, full // 10), time_commands(lab, full)
    for work, seconds in large.items():
        lab.target(f"{work}, {full:,} commits and keys", seconds, "at most", LIMIT_SECONDS, "s")
    growth = max(large[work] / small[work] for work in large)
    lab.target("Growth of a command's time for ten times the size", growth, "at most", 10, "x")


def time_commands(lab: Lab, size: int) -> dict[str, float]:
    seconds: dict[str, float] = {}

    def run(work: str, database: Database, *arguments: str) -> Any:
        start = time.monotonic()
        result = run_command(lab, database, *arguments)
        seconds[work] = time.monotonic() - start
        lab.record(f"{work}, {size:,} commits and keys", REFCACHE, "s", seconds[work])
        return result

    with lab.own_refcache() as server, TemporaryDirectory(dir="/var/tmp") as folder:
        tables = load_tables(server.api, size)
        writers = Writers([server.api], tables)
        require(not writers.run(64, commits=size).failures, "A commit failed.")
        file = Path(folder) / "export"
        exported = run("Export", server.database, "export", str(file))
        require(exported["commits"] > size, f"The export is short: {exported}")
        lab.record(f"Export, {size:,} commits and keys", REFCACHE, "MiB", exported["bytes"] / 2**20)

        copy = lab.postgres.create_database()
        run("Import from a file", copy, "import", str(file))
        verified = run("Verify", copy, "verify")
        require(verified["objects"] == exported["objects"], f"The copy is short: {verified}")

        kept = run("Cleanup that keeps all", server.database, "cleanup", "--grace", "0s")
        require(kept["objects"] == 0, f"The cleanup deleted something: {kept}")
        for branch in (tables.branch, writers.tables.branch):
            server.api.send(Request("DELETE", f"{TREES}/{branch}@{server.api.tip(branch)}")).json()
        swept = run("Cleanup that deletes all", server.database, "cleanup", "--grace", "0s")
        require(swept["objects"] == exported["objects"], f"The cleanup left something: {swept}")
    return seconds


def run_command(lab: Lab, database: Database, *arguments: str) -> Any:
    settings = database.settings("quarkus.datasource")
    java = lab.options.jdk / "bin" / "java"
    done = subprocess.run(
        [java, f"-Xmx{HEAP}", "-jar", lab.refcache_jar, *arguments, "--json"],
        cwd="/",
        env={name.upper().replace(".", "_"): value for name, value in settings.items()},
        capture_output=True,
        text=True,
    )
    require(done.returncode == 0, f"{arguments[0]} failed: {done.stderr}")
    return json.loads(done.stdout)
