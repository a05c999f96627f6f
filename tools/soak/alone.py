"""Runs the daemon for many fast cycles, with all that can go wrong, and holds it to its promises."""

import json
import random
import signal
import time
from collections import Counter
from pathlib import Path
from typing import Any

from rig.daemon import Daemon
from rig.prometheus import RECEIVES, Exporter, Prometheus
from soak.footprint import Footprint

MAXIMUM = 30
# Each has 10 replicas, and nothing ever changes that. With it, the desired counts that would be right.
STEADY = {
    "faulty": {10},  # its load is right for 10, when it can be read at all
    "held": {10},  # its load is low, and its window longer than the run
    "ignored": {10, 12},  # its load is high, and it may rise by 2 from what really runs
    "wild": set(range(1, MAXIMUM + 1)),
}
FAULTS = ["NaN", "+Inf", "-5", None]
RULE = """
[[target]]
{identity}
max = {maximum}
current = 'replicas{{app=~"{apps}"}}'
settle = "200ms"
{more}
signal = [{{ name = "load", query = 'load{{app=~"{apps}"}}', per_replica = 100 }}]
"""
MORE = {
    "held": 'scale_down.window = "24h"',
    "wild": 'scale_down.window = "100ms"\nforecast = true',
    "ignored": 'scale_up = { replicas = 2, period = "100ms" }\nscale_down.window = "0s"',
}
USUAL = 'scale_down.window = "100ms"'
FEWEST_CYCLES = 20_000
# While Prometheus is too slow to list the fleet, Trimtab keeps the targets that have gone, as it should. So
# workloads are replaced only up to this many targets, or the fleet's growth would look like a leak.
MOST_TARGETS = 40
CYCLES_FOR_EACH_RETIREMENT = 200
# A series that ends while Prometheus restarts gets no stale marker, and would be listed for five minutes.
FORGETS_SOON = ("--scrape.discovery-reload-interval=100ms", "--query.lookback-delta=30s")


class Soak:
    def __init__(self, folder: Path) -> None:
        self.random = random.Random(1)
        self.exporter = Exporter()
        self.births = 0
        self.targets = 0
        self.change_load()
        self.prometheus = Prometheus(
            folder / "prometheus", {"load": self.exporter.server.port}, "100ms", RECEIVES, *FORGETS_SOON
        )
        self.daemon = Daemon(folder)
        self.happened: Counter[str] = Counter()
        self.footprint = Footprint()
        self.cycles = 0
        self.advanced_at = time.monotonic()

    def settings(self) -> str:
        rules = [(f'name = "{name}"', name, MORE.get(name, USUAL)) for name in STEADY]
        rules.append(('each.name = "app"', "guest-.*", f'{USUAL}\nforget_after = "500ms"\nforecast = true'))
        return (
            f'interval = "10ms"\nlog.format = "json"\nprometheus.url = "{self.prometheus.url}"\n'
            + "".join(
                RULE.format(identity=identity, apps=apps, more=more, maximum=MAXIMUM)
                for identity, apps, more in rules
            )
            + f'[[remote_write]]\nurl = "{self.prometheus.url}/api/v1/write"\nqueue_size_mib = 1'
        )

    def change_load(self) -> None:
        """Also replaces one of the fleet's 20 workloads by a new one, if there is room."""
        choose = self.random.choice
        self.births += self.targets < MOST_TARGETS
        steady: dict[str, Any] = {
            "faulty": choose([1000, 1000, choose(FAULTS)]),
            "held": 300,
            "ignored": 2500,
        }
        anything = [*FAULTS, 1e300, 0, *range(100, 4000, 100)]
        others = ["wild", *(f"guest-{self.births + index}" for index in range(20))]
        loads = steady | {name: choose(anything) for name in others}
        self.exporter.replace(
            {f'load{{app="{name}"}}': load for name, load in loads.items()}
            | {f'replicas{{app="{name}"}}': 10 for name in loads}
        )

    def reload(self, text: str) -> None:
        self.daemon.configure(text)
        self.daemon.process.child.send_signal(signal.SIGHUP)

    def restart_prometheus(self) -> None:
        self.prometheus.kill()
        self.check()
        self.prometheus.start()

    def disturb(self) -> None:
        events = {
            "changes of load": (150, self.change_load),
            "reloads": (8, lambda: self.reload(self.settings())),
            "bad reloads": (2, lambda: self.reload("[[target")),
            "restarts of Prometheus": (1, self.restart_prometheus),
        }
        for name, (in_a_thousand, event) in events.items():
            if self.random.randrange(1000) < in_a_thousand:
                self.happened[name] += 1
                event()

    def check(self) -> None:
        metrics = self.daemon.metrics()
        for name, right in STEADY.items():
            labels = f'{{target="{name}",target_namespace="default"'
            assert metrics.get(f"trimtab_desired_replicas{labels}}}") in right, f"the gauge of {name}"
            assert any(each.startswith(f"trimtab_decision_info{labels}") for each in metrics), name
        for target in self.daemon.targets().values():
            assert (
                target["desired"] in range(1, MAXIMUM + 1) and target["reason"] and target["explanation"]
            ), target
        self.targets = int(metrics["trimtab_targets"])
        if metrics["trimtab_cycles_total"] > self.cycles:
            self.cycles, self.advanced_at = int(metrics["trimtab_cycles_total"]), time.monotonic()
        assert time.monotonic() < self.advanced_at + 10, "the loop has stalled"
        self.footprint.note(self.daemon.process)

    def check_log(self) -> None:
        """It has every change, also those between two looks."""
        desired: dict[str, int] = {}
        with self.daemon.process.log_file.open() as log:
            for line in map(json.loads, log):
                if "desired" in line:
                    check_change(line, desired.get(line["target"], line["current"]))
                    desired[line["target"]] = line["desired"]
                    self.happened["changes checked"] += 1
                elif line["msg"].endswith(": retired"):
                    desired.pop(line["msg"].removeprefix("default/").removesuffix(": retired"), None)
                    self.happened["targets retired"] += 1

    def start_daemon(self) -> None:
        self.daemon.start(self.settings())
        for name in STEADY:
            self.daemon.wait_for_target(f"default/{name}", current=10)

    def run(self, cycles: int) -> None:
        self.prometheus.wait_for("replicas")
        self.start_daemon()
        while self.cycles < cycles:
            self.disturb()
            self.check()
            time.sleep(0.05)
        self.prometheus.wait_for(f"trimtab_cycles_total >= {self.cycles}")
        assert self.daemon.metric(
            'trimtab_forecast_history_seconds{target="wild",target_namespace="default"}'
        )
        assert self.daemon.metric("trimtab_log_lines_dropped_total") == 0
        self.daemon.process.child.terminate()
        assert self.daemon.process.child.wait() == 0
        self.check_log()
        print(
            f"{self.cycles:,} cycles, "
            + ", ".join(f"{count:,} {name}" for name, count in self.happened.items())
        )
        assert self.happened["targets retired"] >= cycles / CYCLES_FOR_EACH_RETIREMENT, "too few have gone"
        self.footprint.check()
        self.start_daemon()
        self.cycles = 0
        self.check()


def check_change(line: dict[str, Any], before: int) -> None:
    assert line["desired"] in STEADY.get(line["target"], STEADY["wild"]), line
    assert (
        line["breaker"] == "closed" or line["desired"] >= before
    ), f"a fall from {before} on bad data: {line}"
