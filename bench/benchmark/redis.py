"""A throwaway Redis that saves nothing."""
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .deployments import Refcache
from .errors import require
from .programs import OUTPUT, free_port


@contextmanager
def redis_server() -> Iterator[int]:
    """Yields its port."""
    require(shutil.which("redis-server"), "redis-server is not on PATH.")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (OUTPUT / "logs" / "redis.log").open("w") as log:
        process = subprocess.Popen(command, cwd=OUTPUT, stdout=log, stderr=log)
    try:
        yield port
    finally:
        process.kill()
        process.wait()


def settings_for_redis(port: int) -> dict[str, str]:
    return {"quarkus.redis.hosts": f"redis://127.0.0.1:{port}"}


def await_redis(server: Refcache) -> None:
    """Waits until the first node is connected and has nothing more to write."""
    deadline = time.monotonic() + 60
    writes = None
    while True:
        earlier, writes = writes, server.metric("refcache_shared_writes_total")
        if writes == earlier and server.metric("refcache_redis_up") == 1:
            return
        require(time.monotonic() < deadline, f"Redis is not in use: see {server.nodes[0].log}")
        time.sleep(0.5)
