"""A real Prometheus, and something for it to scrape."""

import json
import shutil
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from rig import web
from rig.process import Process, free_port

Sample = float | str | None
RECEIVES = "--web.enable-remote-write-receiver"


class Exporter:
    """Serves the series that it is given. A value of None leaves its series out."""

    def __init__(self) -> None:
        self._series: dict[str, Sample | Callable[[], Sample]] = {}
        exporter = self

        class Scrape(web.Handler):
            def do_GET(self) -> None:
                self.reply(exporter.text(), "text/plain; version=0.0.4")

        self.server = web.Server(Scrape)

    def __setitem__(self, series: str, value: Sample | Callable[[], Sample]) -> None:
        self.update({series: value})

    def update(self, series: dict[str, Sample | Callable[[], Sample]]) -> None:
        """All of them appear in the same scrape."""
        self._series = self._series | series

    def replace(self, series: dict[str, Sample | Callable[[], Sample]]) -> None:
        self._series = series

    def clear(self) -> None:
        self._series = {}

    def text(self) -> str:
        values = {series: value() if callable(value) else value for series, value in self._series.items()}
        return "".join(f"{series} {value}\n" for series, value in values.items() if value is not None)


class Prometheus:
    def __init__(
        self, folder: Path, jobs: dict[str, int], scrape_interval: str = "500ms", *flags: str
    ) -> None:
        """`jobs` gives the port that each job scrapes."""
        self.flags = flags
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        scrapes = [
            {"job_name": job, "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
            for job, port in jobs.items()
        ]
        folder.mkdir(parents=True, exist_ok=True)
        settings = {
            "global": {"scrape_interval": scrape_interval},
            "scrape_configs": scrapes,
            "rule_files": ["*.rules"],
        }
        (folder / "prometheus.yml").write_text(json.dumps(settings))
        self._starts = 0
        self.start()

    def start(self) -> None:
        self.process = Process(
            [
                "prometheus",
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                f"--web.listen-address=127.0.0.1:{self.port}",
                *self.flags,
            ],
            self.folder / "prometheus.log",
        )
        # From its log, since it may want credentials.
        self._starts += 1
        self.process.wait_for(
            "Prometheus to be ready",
            lambda: self.process.log().count("Server is ready to receive") >= self._starts,
        )
        self.process.wait_for("its port", self._listens)

    def _listens(self) -> bool:
        with socket.create_connection(("127.0.0.1", self.port)):
            return True

    def kill(self) -> None:
        self.process.kill()

    def wipe(self) -> None:
        """Kills it, and empties its disk."""
        self.kill()
        shutil.rmtree(self.folder / "data")

    def stop_scraping(self) -> None:
        """By a restart, which marks no series as stale."""
        self.kill()
        (self.folder / "prometheus.yml").write_text("{}")
        self.start()

    def record(self, rules: dict[str, str], interval: str) -> None:
        """Adds recording rules, by name."""
        listed = [{"record": name, "expr": promql} for name, promql in rules.items()]
        group = {"name": "recorded", "interval": interval, "rules": listed}
        (self.folder / "recorded.rules").write_text(json.dumps({"groups": [group]}))
        self.process.child.send_signal(signal.SIGHUP)

    def query(self, promql: str) -> Any:
        return web.get(self.port, "/api/v1/query?" + urlencode({"query": promql})).json()["data"]["result"]

    def wait_for(self, promql: str) -> None:
        """Until the query has a result."""
        self.process.wait_for(promql, lambda: bool(self.query(promql)))
