"""Plays a scene: a file of steps, each of which does something to a daemon or waits for what it offers."""

import json
import time
from string import Template

import yaml
from command import missing_from_command
from frozen import missing, read, release_of
from gauges import catalogue_up_to, missing_series
from rig import web
from rig.process import output
from rig.prometheus import Exporter, Prometheus
from settings import dead_url


class Stub:
    """Stands in for a webhook, and for a back end that answers in part."""

    def __init__(self):
        self.replies = {}
        self.bodies = []
        stub = self

        class Handler(web.Handler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                if self.headers["Content-Type"] == "application/json":
                    stub.bodies.append(json.loads(body))
                self.reply(json.dumps(stub.replies.get(self.path)), "application/json")

        self.server = web.Server(Handler)


def store_history(history, folder):
    """`history` gives each series' value from so many minutes ago on."""
    now = int(time.time())
    lines = [
        f"{series} {values[min(since for since in values if since >= minutes)]} {now - 60 * minutes}\n"
        for series, values in history.items()
        for minutes in range(max(values), -1, -1)
    ]
    folder.mkdir()
    (folder / "history").write_text("".join(lines) + "# EOF\n")
    output(["promtool", "tsdb", "create-blocks-from", "openmetrics", folder / "history", folder / "data"])


def missing_from_replies(frozen, get):
    problems = []
    for path, expected in frozen.items():
        reply = get(path)
        today = {"status": reply.status, "type": reply.content_type.split(";")[0], "text": reply.text}
        if today["type"] == "application/json":
            today["json"] = reply.json()
        problems += missing({"status": 200} | expected, today, path)
    return problems


class Scene:
    """A step is named after the method that plays it. `stack` stops the servers."""

    def __init__(self, file, daemon, stack, **variables):
        self.file, self.daemon = file, daemon
        self.catalogue = catalogue_up_to(release_of(file))
        self.stub, self.exporter = Stub(), Exporter()
        stack.callback(self.stub.server.stop)
        stack.callback(self.exporter.server.stop)
        self.variables = variables | {
            "release": release_of(file),
            "tmp": daemon.folder,
            "daemon": f"http://127.0.0.1:{daemon.port}",
            "stub": f"http://127.0.0.1:{self.stub.server.port}",
            "dead": dead_url(),
        }
        if history := read(file).get("history"):
            store_history(self.fill_in(yaml.safe_dump(history)), daemon.folder / "prometheus")
        self.prometheus = Prometheus(daemon.folder / "prometheus", {"load": self.exporter.server.port})
        stack.callback(self.prometheus.kill)
        self.variables["prometheus"] = self.prometheus.url

    def fill_in(self, text):
        return yaml.safe_load(Template(text).safe_substitute(self.variables))

    def play(self):
        for step in self.fill_in(self.file.read_text())["steps"]:
            for name, argument in step.items():
                getattr(self, name)(argument)

    def wait_until_none(self, find_missing):
        last = []

        def has_none():
            last[:] = find_missing()
            return not last

        try:
            self.daemon.process.wait_for("what the release offered", has_none)
        except AssertionError as error:
            raise AssertionError("\n".join([*last, str(error)])) from None

    def export(self, series):
        self.exporter.update(series)
        self.prometheus.wait_for("scrape_samples_scraped > 0")

    def answer(self, replies):
        self.stub.replies = replies

    def start(self, settings):
        self.daemon.start(settings)

    def series(self, lines):
        self.wait_until_none(lambda: missing_series(lines, self.catalogue, self.daemon.get("/metrics").text))

    def routes(self, frozen):
        self.wait_until_none(lambda: missing_from_replies(frozen, self.daemon.get))

    def commands(self, cases):
        for case in cases:
            self.wait_until_none(lambda: missing_from_command(case))

    def webhook(self, frozen):
        self.wait_until_none(lambda: missing(frozen, self.stub.bodies, "the webhook's bodies"))

    def log(self, frozen):
        def lines():
            return [json.loads(line) for line in self.daemon.process.log().split("\n")[:-1]]

        self.wait_until_none(lambda: missing(frozen, lines(), "the log"))
