"""The commands that work on a whole repository."""
import json
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from .. import api
from ..api import TREES, Request
from ..deployments import Refcache
from ..errors import require
from ..lab import Lab
from ..postgres import Database
from ..tables import load_tables, metadata_location, put_table
from ..writers import Writers

HEAP = "256m"
SERVER = "Refcache, 256 MiB heap"
LIMIT_SECONDS = 120
FEW_TABLES = 10
COMMITS_PER_ROUND = 1000

Fill = Callable[[Refcache, int], list[str]]
"""Fills a repository to a size, and returns the branches that hold its commits."""


@dataclass(frozen=True)
class CommandRun:
    result: Any
    seconds: float
    temporary_bytes: int
    """The most seen at once."""


def commands(lab: Lab) -> None:
    """Export, import, verify and cleanup in 256 MiB, on 100,000 commits and keys."""
    size = lab.size(100_000)
    for work, run in measure(lab, fill_commits_and_keys, size, "commits and keys").items():
        lab.target(f"{work}, {size:,} commits and keys", run.seconds, "at most", LIMIT_SECONDS, "s")


def long_history(lab: Lab) -> None:
    """The same commands on 100,000 and 1,000,000 commits of a few tables."""
    size = lab.size(100_000)
    small, large = (measure(lab, fill_long_history, n, "commits") for n in (size, 10 * size))
    growth = max(large[work].seconds / small[work].seconds for work in large) / 10
    claim = "Growth of a command's time per commit, at ten times the size"
    lab.target(claim, growth, "at most", 1.5, "x")


def command_limits(lab: Lab) -> None:
    """The same commands on many refs, on large contents, and on commits of many tables."""
    measure(lab, fill_tags, lab.size(200_000), "tags")
    measure(lab, fill_large_contents, max(1, lab.size(20)), "contents of 16 MB")
    measure(lab, fill_wide_commits, lab.size(200_000), "keys in 5 commits")


def fill_commits_and_keys(server: Refcache, size: int) -> list[str]:
    tables = load_tables(server.api, size)
    writers = Writers([server.api], tables)
    require(not writers.run(64, commits=size).failures, "A commit failed.")
    return [tables.branch, writers.tables.branch]


def fill_long_history(server: Refcache, size: int) -> list[str]:
    """Transplants the same commits again and again: one request then makes a thousand."""
    tables = load_tables(server.api, FEW_TABLES)
    marker, *keys = tables.ids

    def update(branch: str, key: str, snapshot: int) -> str:
        put = put_table(key, metadata_location(key), snapshot, tables.ids[key])
        answer = server.api.send(api.commit(branch, server.api.tip(branch), [put])).json()
        return str(answer["targetBranch"]["hash"])

    source = tables.fork(server.api).branch
    hashes = [update(source, keys[n % len(keys)], n) for n in range(1, COMMITS_PER_ROUND)]
    for number in range(1, size // COMMITS_PER_ROUND + 1):
        # Without a change of its own, a round would make the index nodes of the one before.
        tip = update(tables.branch, marker, number)
        server.api.send(api.force_transplant(tables.branch, tip, source, hashes)).json()
    oldest = server.api.get(f"{TREES}/{tables.branch}~{size}/history?max-records=1")
    require(oldest["logEntries"][0]["commitMeta"]["hash"] == tables.commit, "A commit is missing.")
    return [tables.branch, source]


def fill_tags(server: Refcache, size: int) -> list[str]:
    tables = load_tables(server.api, 1)
    server.database.execute(
        "insert into refs (name, type, tip)"
        f" select 'nightly/warehouse/run-' || lpad(n::text, 8, '0'), 'TAG', '\\x{tables.commit}'"
        f" from generate_series(1, {size}) as n"
    )
    server.flush()
    return []


def fill_large_contents(server: Refcache, size: int) -> list[str]:
    return [load_tables(server.api, size, 1, lambda key: key.ljust(16_000_000, "x")).branch]


def fill_wide_commits(server: Refcache, size: int) -> list[str]:
    return [load_tables(server.api, size, size // 5).branch]


def measure(lab: Lab, fill: Fill, size: int, unit: str) -> dict[str, CommandRun]:
    runs: dict[str, CommandRun] = {}
    what = f"{size:,} {unit}"

    def run(work: str, database: Database, *arguments: str) -> Any:
        runs[work] = run_command(lab, database, *arguments)
        lab.record(f"{work}, {what}", SERVER, "s", runs[work].seconds)
        return runs[work].result

    with lab.own_refcache() as server, TemporaryDirectory(dir="/var/tmp") as folder:
        branches = fill(server, size)
        file = Path(folder) / "export"
        exported = run("Export", server.database, "export", str(file))
        stored = int(server.database.execute("select count(*) from objs"))
        require(exported["objects"] == stored, f"The export is short: {exported}")
        lab.record(f"Export, {what}", SERVER, "objects", stored)
        lab.record(f"Export, {what}", SERVER, "MiB", exported["bytes"] / 2**20)

        copy = lab.postgres.create_database()
        run("Import from a file", copy, "import", str(file))
        verified = run("Verify", copy, "verify")
        require(verified["objects"] == stored, f"The copy is short: {verified}")
        copy.drop()

        copy = lab.postgres.create_database()
        url = f"http://{server.api.host}:{server.api.port}"
        imported = run("Import from a server", copy, "import", "--from", url)
        require(imported["commits"] == exported["commits"], f"The copy is short: {imported}")
        copy.drop()

        kept = run("Cleanup that keeps all", server.database, "cleanup", "--grace", "0s")
        require(kept["objects"] == 0, f"The cleanup deleted something: {kept}")
        for branch in branches:
            server.api.send(Request("DELETE", f"{TREES}/{branch}@{server.api.tip(branch)}")).json()
        if branches:
            swept = run("Cleanup that deletes all", server.database, "cleanup", "--grace", "0s")
            require(swept["objects"] == stored, f"The cleanup left something: {swept}")
    server.database.drop()
    most = max(each.temporary_bytes for each in runs.values())
    lab.record(f"Most temporary files of a command, {what}", SERVER, "MiB", most / 2**20)
    return runs


def run_command(lab: Lab, database: Database, *arguments: str, more: dict[str, str] | None = None) -> CommandRun:
    settings = database.settings("quarkus.datasource") | (more or {})
    java = [str(lab.options.jdk / "bin" / "java"), f"-Xmx{HEAP}", "-Djava.io.tmpdir=/var/tmp"]
    start = time.monotonic()
    most = 0
    with (
        TemporaryFile("w+") as out,
        TemporaryFile("w+") as err,
        subprocess.Popen(
            [*java, "-jar", str(lab.refcache_jar), *arguments, "--json"],
            cwd="/",
            env={name.upper().replace(".", "_").replace("-", "_"): value for name, value in settings.items()},
            stdout=out,
            stderr=err,
        ) as process,
    ):
        while process.poll() is None:
            most = max(most, temporary_bytes(process.pid))
            time.sleep(0.1)
        seconds = time.monotonic() - start
        out.seek(0)
        err.seek(0)
        require(process.returncode == 0, f"{arguments[0]} failed: {err.read()[-1000:]}")
        return CommandRun(json.load(out), seconds, most)


def temporary_bytes(pid: int) -> int:
    """The files have no names in their folder, so they are found among the process's open ones."""
    total = 0
    with suppress(OSError):
        for file in Path(f"/proc/{pid}/fd").iterdir():
            if file.readlink().name.endswith(".tmp (deleted)"):
                total += file.stat().st_size
    return total
