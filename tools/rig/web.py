"""HTTP on loopback, as a client and as a server."""

import _thread
import http.client
import json
import ssl
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Reply:
    status: int
    content_type: str
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


class Connection:
    """Stays open between requests."""

    def __init__(self, port: int, tls: ssl.SSLContext | None = None) -> None:
        self.http = (
            http.client.HTTPSConnection("127.0.0.1", port, timeout=120, context=tls)
            if tls
            else http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        )

    def request(
        self, path: str, headers: dict[str, str] | None = None, method: str = "GET", body: str | None = None
    ) -> Reply:
        self.http.request(method, path, body, headers or {})
        reply = self.http.getresponse()
        return Reply(reply.status, reply.getheader("Content-Type", ""), reply.read().decode())

    def close(self) -> None:
        self.http.close()


def get(
    port: int, path: str, tls: ssl.SSLContext | None = None, headers: dict[str, str] | None = None
) -> Reply:
    connection = Connection(port, tls)
    try:
        return connection.request(path, headers)
    finally:
        connection.close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply(self, body: str, content_type: str, status: int = 200) -> None:
        data = body.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            pass  # Clients here are killed, and hang up on purpose.

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    """Serves from a thread until it is stopped."""

    request_queue_size = 1024

    def __init__(self, handler: type[Handler]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.port = self.server_port
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def process_request(self, request: Any, client_address: Any) -> None:
        """Thread.start() waits until its thread runs, and on a busy machine that holds up the next client."""
        _thread.start_new_thread(self.process_request_thread, (request, client_address))

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
