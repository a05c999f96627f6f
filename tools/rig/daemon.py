"""The daemon under test."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rig import web
from rig.process import ROOT, Process, free_port

BINARY = Path(os.environ.get("TRIMTAB_BINARY", ROOT / "build/trimtab")).resolve()


def samples_in(lines: list[str]) -> dict[str, float]:
    parts = (line.rpartition(" ") for line in lines if line[0] != "#")
    return {series: float(value) for series, _, value in parts}


class Daemon:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.config = folder / "trimtab.toml"
        self.binary = BINARY
        self.wrapper: list[str] = []
        self.variables: dict[str, str] = {}

    def with_address(self, settings: str) -> str:
        return f'server.listen = "127.0.0.1:{self.port}"\n{settings}'

    def configure(self, settings: str) -> None:
        self.config.write_text(self.with_address(settings))

    def launch(self) -> None:
        self.process = Process(
            [*self.wrapper, self.binary, "run", "--config", self.config],
            self.folder / "trimtab.log",
            **self.variables,
        )

    def start(self, settings: str | None = None) -> None:
        if settings is not None:
            self.configure(settings)
        self.launch()
        self.process.wait_for("readiness", lambda: self.get("/readyz").status == 200)

    @contextmanager
    def running(self, settings: str) -> Iterator["Daemon"]:
        try:
            self.start(settings)
            yield self
        finally:
            self.process.kill()

    def get(self, path: str) -> web.Reply:
        return web.get(self.port, path)

    def targets(self) -> dict[str, Any]:
        listed = self.get("/api/v1/targets").json()["targets"]
        return {f"{target['namespace']}/{target['name']}": target for target in listed}

    def target(self, path: str) -> Any:
        return self.get(f"/api/v1/targets/{quote(path)}").json()

    def metric(self, series: str) -> float | None:
        found = re.search(rf"^{re.escape(series)} (\S+)$", self.get("/metrics").text, re.MULTILINE)
        return float(found[1]) if found else None

    def metrics(self) -> dict[str, float]:
        return samples_in(self.get("/metrics").text.splitlines())

    def own_metrics(self) -> dict[str, float]:
        """They come first, so a large fleet's series are left unread."""
        with closing(web.Connection(self.port)) as connection:
            connection.http.request("GET", "/metrics")
            return samples_in(connection.http.getresponse().read(1 << 16).decode().splitlines()[:-1])

    def wait_for_target(self, path: str, **expected: object) -> Any:
        """Until the target's JSON has these members; returns it."""

        def matching() -> Any:
            target = self.target(path)
            return target if expected.items() <= target.items() else None

        return self.process.wait_for(f"{path} to have {expected}", matching)

    def wait_for_increase(self, series: str, amount: int) -> None:
        goal = (self.metric(series) or 0) + amount
        self.process.wait_for(
            f"{series} to reach {goal}", lambda: (self.metric(series) or 0) >= goal, timeout=120
        )

    def wait_cycles(self, count: int) -> None:
        self.wait_for_increase("trimtab_cycles_total", count)

    def wait_for_log(self, text: str, times: int = 1) -> None:
        self.process.wait_for(f"{text!r} in the log", lambda: self.process.log().count(text) >= times)
