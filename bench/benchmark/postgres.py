"""A throwaway PostgreSQL with fsync on, shared by every server of a run."""
import os
import secrets
import shutil
import signal
import subprocess
import time
from pathlib import Path

from .errors import BenchmarkError, require
from .programs import free_port, output_of

USER = "bench"
ROW_HEADER_BYTES = 28
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "on",
    "synchronous_commit": "on",
    "max_connections": "500",
    "shared_buffers": "1GB",
    # A checkpoint would slow whichever server happened to be measured.
    "max_wal_size": "8GB",
    "checkpoint_timeout": "1h",
    "shared_preload_libraries": "pg_stat_statements",
}


def find_binaries() -> Path:
    on_path = shutil.which("initdb")
    if on_path:
        return Path(on_path).resolve().parent
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    require(installed, "PostgreSQL's initdb is neither on PATH nor in /usr/lib/postgresql.")
    return installed[-1].parent


class Postgres:
    def __init__(self, directory: Path, log: Path) -> None:
        self.binaries = find_binaries()
        self.port = free_port()
        self.password = secrets.token_hex(16)
        self._databases = 0
        # PostgreSQL refuses to run as root.
        owner = "nobody" if os.geteuid() == 0 else None
        directory.mkdir(mode=0o700)
        (directory / "password").write_text(self.password)
        if owner:
            shutil.chown(directory, owner)
            shutil.chown(directory / "password", owner)
        initdb = [str(self.binaries / "initdb"), "-D", "data", "-U", USER, "--pwfile=password"]
        initdb += ["-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
        postgres = [str(self.binaries / "postgres"), "-D", "data", "-p", str(self.port)]
        postgres += [f"--{name}={value}" for name, value in SETTINGS.items()]
        with log.open("w") as out:
            created = subprocess.run(initdb, cwd=directory, user=owner, stdout=out, stderr=out)
            require(created.returncode == 0, f"initdb failed: see {log}")
            self._process = subprocess.Popen(
                postgres, cwd=directory, user=owner, stdout=out, stderr=out
            )

    def await_ready(self) -> None:
        deadline = time.monotonic() + 30
        while True:
            try:
                self.query("create extension pg_stat_statements")
                return
            except BenchmarkError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def query(self, sql: str, database: str = "postgres") -> str:
        command = [str(self.binaries / "psql"), "-XAt", "-h", "127.0.0.1", "-p", str(self.port)]
        done = subprocess.run(
            [*command, "-U", USER, "-d", database, "-c", sql],
            env={"PGPASSWORD": self.password},
            capture_output=True,
            text=True,
        )
        require(done.returncode == 0, f"psql failed: {done.stderr}")
        return done.stdout.strip()

    def version(self) -> str:
        return output_of(self.binaries / "postgres", "--version").split()[2]

    def create_database(self) -> "Database":
        self._databases += 1
        name = f"catalog{self._databases}"
        self.query(f"create database {name}")
        return Database(self, name)

    def stop(self) -> None:
        # The data is thrown away, so the final checkpoint is skipped.
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()


class Database:
    def __init__(self, postgres: Postgres, name: str) -> None:
        self._postgres = postgres
        self._name = name

    def settings(self, prefix: str, port: int | None = None) -> dict[str, str]:
        """`port` is that of a relay."""
        port = port or self._postgres.port
        return {
            f"{prefix}.jdbc.url": f"jdbc:postgresql://127.0.0.1:{port}/{self._name}",
            f"{prefix}.username": USER,
            f"{prefix}.password": self._postgres.password,
        }

    def execute(self, sql: str) -> str:
        return self._postgres.query(sql, self._name)

    def drop(self) -> None:
        self._postgres.query(f"drop database {self._name} with (force)")

    def statements(self) -> int:
        """The top-level statements run so far, by PostgreSQL's own count."""
        return int(
            self._postgres.query(
                "select coalesce(sum(calls), 0) from pg_stat_statements"
                f" join pg_database d on d.oid = dbid where datname = '{self._name}'"
            )
        )

    def transaction_id(self) -> int:
        return int(self._postgres.query("select txid_current()"))

    def bytes_written_since(self, transaction_id: int) -> int:
        """The stored size of the live rows that are newer, without indexes.

        File sizes would not do: PostgreSQL grows files ahead of need, and reuses their space.
        """
        tables = self._postgres.query(
            "select format('%I.%I', table_schema, table_name),"
            " string_agg(format('coalesce(pg_column_size(%I), 0)', column_name), ' + ')"
            " from information_schema.columns"
            " where table_schema not in ('pg_catalog', 'information_schema') group by 1",
            self._name,
        )
        sums = [
            f"(select coalesce(sum({ROW_HEADER_BYTES} + {columns}), 0) from {table}"
            f" where xmin::text::bigint > {transaction_id})"
            for table, columns in (line.split("|") for line in tables.splitlines())
        ]
        return int(self._postgres.query("select " + " + ".join(sums), self._name))
