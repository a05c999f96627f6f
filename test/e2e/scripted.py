"""A stand-in for Prometheus, for the replies that a real one will not give and for counting requests."""

import json
from urllib.parse import parse_qs

from rig import web


def success(result_type, result, **more):
    """Without blanks, as Prometheus writes it."""
    reply = {"status": "success", "data": {"resultType": result_type, "result": result}, **more}
    return json.dumps(reply, separators=(",", ":"))


def vector(*series, **more):
    """Each of `series` is a value, or a pair of labels and a value."""
    pairs = [each if isinstance(each, tuple) else ({}, each) for each in series]
    return success(
        "vector", [{"metric": labels, "value": [1, str(value)]} for labels, value in pairs], **more
    )


class ScriptedPrometheus:
    """`replies` maps a query to a JSON text, or to a function of the request's handler. `history` does the
    same for range queries, which are otherwise empty."""

    def __init__(self):
        self.replies = {}
        self.history = {}
        self.requests = []
        self.range_requests = []
        script = self

        class Query(web.Handler):
            def do_POST(self):
                form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
                self.form = {key: values[0] for key, values in form.items()}
                request = {**self.form, "path": self.path, "connection": self.client_address}
                if "/query_range" in self.path:
                    script.range_requests.append(request)
                    reply = script.history.get(self.form["query"], success("matrix", []))
                else:
                    script.requests.append(request)
                    reply = script.replies[self.form["query"]]
                reply(self) if callable(reply) else self.reply(reply, "application/json")

        self.server = web.Server(Query)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def hang(self, handler):
        """Says nothing until the client hangs up."""
        handler.close_connection = True
        handler.rfile.read(1)

    def stop(self):
        self.server.stop()
