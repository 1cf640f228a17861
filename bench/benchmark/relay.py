"""A TCP relay on loopback that makes every round trip longer, as a real network would."""
import itertools
import multiprocessing
import select
import socket
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter


@contextmanager
def relay(port: int, milliseconds: float) -> Iterator[int]:
    """Yields a port that leads to `port`. It has a process of its own, so no load delays it."""
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        arguments = (listener, port, milliseconds / 1000)
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=arguments)
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()


@contextmanager
def round_trip(milliseconds: float) -> Iterator[Callable[[], None]]:
    """Yields what sends a byte through such a relay and back, to learn how long that really takes."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        relay(listener.getsockname()[1], milliseconds) as port,
        socket.create_connection(("127.0.0.1", port)) as client,
        listener.accept()[0] as server,
    ):

        def echo() -> None:
            client.send(b"x")
            server.send(server.recv(1))
            client.recv(1)

        yield echo


def _serve(listener: socket.socket, port: int, delay: float) -> None:
    """All of the delay is on the way there. select is used as it can wait less than 1 ms."""
    partners: dict[socket.socket, socket.socket] = {}
    clients: set[socket.socket] = set()
    under_way: deque[tuple[float, socket.socket, bytes]] = deque()

    def deliver(sender: socket.socket, data: bytes) -> None:
        if sender not in partners:
            return
        try:
            partners[sender].sendall(data)
        except OSError:
            data = b""
        if not data:
            for end in (sender, partners[sender]):
                del partners[end]
                clients.discard(end)
                end.close()

    def accept() -> None:
        client, _ = listener.accept()
        try:
            server = socket.create_connection(("127.0.0.1", port))
        except OSError:
            client.close()
            return
        clients.add(client)
        for end, other in itertools.permutations((client, server)):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            partners[end] = other

    while True:
        wait = max(0, under_way[0][0] - perf_counter()) if under_way else None
        for ready in select.select([listener, *partners], [], [], wait)[0]:
            if ready is listener:
                accept()
                continue
            try:
                data = ready.recv(1 << 16)
            except OSError:
                data = b""
            if data and ready in clients:
                under_way.append((perf_counter() + delay, ready, data))
            else:
                deliver(ready, data)
        while under_way and under_way[0][0] <= perf_counter():
            deliver(*under_way.popleft()[1:])
