"""An HTTP proxy that reaches loopback only, and notes where it was sent."""

import http.client
import select
import socket
from contextlib import closing
from urllib.parse import urlsplit

from rig import web


class ForwardProxy:
    def __init__(self):
        self.ports = set()
        self.logins = set()
        proxy = self

        class Handler(web.Handler):
            def note(self, port):
                proxy.ports.add(port)
                proxy.logins.add(self.headers["Proxy-Authorization"])
                return port

            def do_POST(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                with closing(http.client.HTTPConnection("127.0.0.1", self.note(url.port))) as server:
                    server.request(self.command, self.path.partition(url.netloc)[2], body, dict(self.headers))
                    reply = server.getresponse()
                    self.reply(reply.read().decode(), reply.getheader("Content-Type", ""), reply.status)

            do_GET = do_POST

            def do_CONNECT(self):
                self.close_connection = True
                with socket.create_connection(("127.0.0.1", self.note(int(self.path.split(":")[1])))) as far:
                    self.send_response(200)
                    self.end_headers()
                    other = {far: self.connection, self.connection: far}
                    while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                        other[ready].sendall(data)

        self.server = web.Server(Handler)
        self.url = f"http://127.0.0.1:{self.server.port}"
