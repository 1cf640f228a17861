"""Read load, from wrk."""
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .api import Endpoint, Request
from .errors import require
from .programs import output_of
from .results import Run

SCRIPT = Path(__file__).with_suffix(".lua")
CHECKED_REQUESTS = 25


@dataclass(frozen=True)
class Reads:
    """Requests to send in turn. `is_right` is given a request's position and its answer."""

    endpoint: Endpoint
    requests: list[Request]
    is_right: Callable[[int, Any], object]
    status: int = 200

    def __call__(self, connections: int, seconds: int) -> Run:
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(
                f"{each.method}\t{each.path}\t{each.body.decode()}\n" for each in self.requests
            )
            file.flush()
            command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s"]
            command += [f"-H{name}: {value}" for name, value in self.endpoint.headers.items()]
            url = f"http://{self.endpoint.host}:{self.endpoint.port}"
            summary = output_of(*command, "-s", SCRIPT, url, "--", file.name).splitlines()[-1]
        count, microseconds, received, not_ok, broken, p50, p99 = map(int, summary.split())
        require(count > 0, "No request was answered.")
        require(broken == 0, f"{broken} requests broke off or timed out.")
        wrong = not_ok if self.status < 400 else count - not_ok
        require(wrong == 0, f"{wrong} of {count} answers had a status other than {self.status}.")
        require(received / count >= self._check_answers(), "Answers under load were cut short.")
        return Run(count / microseconds * 1e6, p50 / 1000, p99 / 1000, count)

    def _check_answers(self) -> int:
        """Checks a sample, since parsing every body would slow wrk. Returns the least size."""
        sizes = []
        step = max(1, len(self.requests) // CHECKED_REQUESTS)
        with closing(self.endpoint.connect()) as connection:
            for position in range(0, len(self.requests), step):
                each = self.requests[position]
                request = Request(each.method, each.path.replace("{n}", "0"), each.body)
                response = self.endpoint.send_on(connection, request)
                require(
                    self.is_right(position, response.json(self.status)),
                    f"Wrong answer to {request.path}: {response.body[:400]!r}",
                )
                sizes.append(len(response.body))
        return min(sizes)
