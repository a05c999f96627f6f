"""A TCP proxy on loopback that can be made slow, cut or silent."""

import socket
import socketserver
import threading
import time
from contextlib import suppress
from typing import Literal

State = Literal["sound", "slow", "cut", "silent"]


class Link(socketserver.ThreadingTCPServer):
    """Leads to the first of its ports that accepts. A connection that has been silenced stays so."""

    daemon_threads = True
    request_queue_size = 1024
    DELAY = 0.3

    def __init__(self, *ports: int) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.ports = ports
        self.port = self.server_address[1]
        self.state: State = "sound"
        self.open: set[_Connection] = set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def make(self, state: State) -> None:
        self.state = state
        for connection in self.open.copy():
            connection.follow(state)

    def stop(self) -> None:
        self.make("cut")
        self.shutdown()
        self.socket.close()


class _Connection(socketserver.BaseRequestHandler):
    server: Link
    is_silent = False

    def follow(self, state: State) -> None:
        self.is_silent = self.is_silent or state == "silent"
        if state == "cut":
            self._close(self.request)

    def handle(self) -> None:
        self.server.open.add(self)
        self.follow(self.server.state)
        try:
            with suppress(OSError), self._connect() as far:
                back = threading.Thread(target=self._pass_back, args=(far,), daemon=True)
                back.start()
                self._pass_on(self.request, far)
                self._close(far)
                back.join()
        finally:
            self.server.open.discard(self)

    def _connect(self) -> socket.socket:
        for port in self.server.ports[:-1]:
            with suppress(OSError):
                return socket.create_connection(("127.0.0.1", port))
        return socket.create_connection(("127.0.0.1", self.server.ports[-1]))

    def _pass_back(self, far: socket.socket) -> None:
        self._pass_on(far, self.request)
        if not self.is_silent:
            self._close(self.request)

    def _pass_on(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 20):
                if self.server.state == "slow":
                    time.sleep(Link.DELAY)
                if not self.is_silent:
                    sink.sendall(data)

    @staticmethod
    def _close(end: socket.socket) -> None:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
