"""Passes requests on to the real API server, for tests that count them or get in their way."""

import http.client
import socket
from contextlib import closing, suppress

from rig import web


class Relay:
    def __init__(self, cluster):
        self.requests = []
        # Called with the method and path of each. It may answer instead: a status, a body and headers.
        self.intercept = lambda method, path: None
        self._watches = set()
        self._stalled = set()
        relay = self

        class Handler(web.Handler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                relay.requests.append((self.command, self.path))
                if answer := relay.intercept(self.command, self.path):
                    self.begin(answer[0], answer[2])
                    self.wfile.write(answer[1].encode())
                else:
                    with suppress(OSError, http.client.HTTPException):
                        self.forward(body)

            do_POST = do_PUT = do_PATCH = do_GET

            def begin(self, status, headers):
                self.send_response(status)
                for header in (headers | {"Connection": "close"}).items():
                    self.send_header(*header)
                self.end_headers()

            def forward(self, body):
                with closing(
                    http.client.HTTPSConnection("127.0.0.1", cluster.port, context=cluster.admin_tls)
                ) as api:
                    api.request(self.command, self.path, body, {"Content-Type": self.headers["Content-Type"]})
                    if "watch=true" in self.path:
                        relay._watches |= {api.sock, self.connection}
                    reply = api.getresponse()
                    self.begin(reply.status, {})
                    while data := reply.read1():
                        if self.connection not in relay._stalled:
                            self.wfile.write(data)

        self.server = web.Server(Handler)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def paths(self, method, *parts):
        return [
            path for each, path in self.requests if each == method and all(part in path for part in parts)
        ]

    def stall_watches(self):
        """Those that are open stay so, and pass nothing on."""
        self._stalled |= self._watches

    def end_watches(self):
        watches, self._watches = self._watches, set()
        for each in watches:
            with suppress(OSError):
                socket.socket.shutdown(each, socket.SHUT_RDWR)

    def stop(self):
        self.end_watches()
        self.server.stop()
