"""Stands in front of the real Prometheus, as a proxy or a query front end does."""

import http.client
import threading
import time
from contextlib import closing

from rig import web


class Front:
    def __init__(self, prometheus):
        # Called with the handler of each request, which is then passed on. It may wait, or answer and say so.
        self.intercept = lambda handler: False
        self.clock_offset = 0
        self.arrivals = []
        self.encodings = set()
        self.most_under_way = self._under_way = 0
        self._lock = threading.Lock()
        front = self

        class Handler(web.Handler):
            def do_POST(self):
                self.body = self.rfile.read(int(self.headers["Content-Length"]))
                front.arrivals.append(time.monotonic())
                front._count(1)
                try:
                    answer = None if front.intercept(self) else self.fetch()
                finally:
                    front._count(-1)
                if answer:
                    self.answer(*answer)

            def fetch(self):
                passed = {
                    key: self.headers.get(key, "identity") for key in ("Content-Type", "Accept-Encoding")
                }
                with closing(http.client.HTTPConnection("127.0.0.1", prometheus.port)) as server:
                    server.request("POST", self.path, self.body, passed)
                    reply = server.getresponse()
                    front.encodings.add(encoding := reply.getheader("Content-Encoding", "identity"))
                    return reply.status, reply.read(), {"Content-Encoding": encoding}

            def answer(self, status, body, headers):
                self.send_response(status)
                for header in (headers | {"Content-Length": len(body)}).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)
                return True

            def date_time_string(self, timestamp=None):
                return super().date_time_string(time.time() + front.clock_offset)

        self.server = web.Server(Handler)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def _count(self, change):
        with self._lock:
            self._under_way += change
            self.most_under_way = max(self.most_under_way, self._under_way)

    def limit_to(self, queries_a_second):
        """They wait in one line, and those that are given up take their time all the same."""
        free_at = 0

        def wait_in_line(handler):
            nonlocal free_at
            with self._lock:
                own_end = free_at = max(free_at, time.monotonic()) + 1 / queries_a_second
            time.sleep(max(own_end - time.monotonic(), 0))

        self.intercept = wait_in_line
