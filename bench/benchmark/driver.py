"""Load whose next request depends on the last answer, on plain sockets in one thread.

wrk keeps no state per connection, and abandons the requests under way when its time is up.
"""
import heapq
import select
import socket
import time
from collections.abc import Generator
from contextlib import ExitStack

from .api import Endpoint, Request, Response
from .errors import require
from .results import Run

Client = Generator[Request, Response, None]
"""Yields a request and is sent its answer."""

PATIENCE_SECONDS = 120


class Connection:
    def __init__(self, endpoint: Endpoint, client: Client) -> None:
        self.socket = socket.create_connection((endpoint.host, endpoint.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.client = client
        self.sent_at = 0.0
        headers = {"Host": endpoint.host, "Content-Type": "application/json"} | endpoint.headers
        self._headers = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._received = b""

    def send(self, request: Request) -> None:
        head = (
            f"{request.method} {request.path} HTTP/1.1\r\n{self._headers}"
            f"Content-Length: {len(request.body)}\r\n\r\n"
        )
        self.sent_at = time.perf_counter()
        self.socket.sendall(head.encode() + request.body)

    def receive(self) -> Response | None:
        """Returns the answer once all of it has come."""
        data = self.socket.recv(65536)
        require(data, "The server closed a connection.")
        self._received += data
        head, complete, body = self._received.partition(b"\r\n\r\n")
        if not complete:
            return None
        _, has_length, rest = head.lower().partition(b"\r\ncontent-length:")
        if has_length:
            if len(body) < int(rest.partition(b"\r")[0]):
                return None
        elif body.endswith(b"0\r\n\r\n"):
            # Sizes and chunks alternate by line, since compact JSON has no line break.
            body = b"".join(body.split(b"\r\n")[1::2])
        else:
            return None
        self._received = b""
        return Response(int(head[9:12]), body)


def drive(
    clients: list[tuple[Endpoint, Client]], seconds: float = float("inf"), per_second: float = 0
) -> Run:
    """Runs the clients until they end or the time is up, and awaits every answer.

    Each sends as soon as it has its answer, unless `per_second` sets a pace for all together.
    """
    latencies: list[float] = []
    failures = 0
    with ExitStack() as stack:
        poller = stack.enter_context(select.epoll())
        connections: dict[int, Connection] = {}
        due: list[tuple[float, int, Request]] = []
        for endpoint, client in clients:
            connection = Connection(endpoint, client)
            number = stack.enter_context(connection.socket).fileno()
            connections[number] = connection
            poller.register(number, select.EPOLLIN)
        interval = 1 / per_second if per_second else 0
        start = now = time.perf_counter()
        for turn, (number, connection) in enumerate(connections.items()):
            due.append((start + turn * interval, number, next(connection.client)))
        turns = running = len(connections)
        while running:
            while due and due[0][0] <= now:
                _, number, request = heapq.heappop(due)
                connections[number].send(request)
            events = poller.poll(due[0][0] - now if due else PATIENCE_SECONDS)
            require(events or due, f"No answer within {PATIENCE_SECONDS} s.")
            for number, _ in events:
                connection = connections[number]
                response = connection.receive()
                if response is None:
                    continue
                now = time.perf_counter()
                latencies.append(now - connection.sent_at)
                failures += response.status != 200
                try:
                    request = connection.client.send(response)
                except StopIteration:
                    running -= 1
                    continue
                if max(now - start, turns * interval) >= seconds:
                    running -= 1
                elif interval:
                    heapq.heappush(due, (start + turns * interval, number, request))
                    turns += 1
                else:
                    connection.send(request)
            now = time.perf_counter()
    latencies.sort()
    count = len(latencies)
    p50, p99 = (1000 * latencies[int(count * share)] for share in (0.5, 0.99))
    return Run((count - failures) / (now - start), p50, p99, count, failures)
