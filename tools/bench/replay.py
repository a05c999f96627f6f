"""Measures `trimtab replay`: its speed, and the default policy beside a stock HPA on traces of load."""

import csv
import json
import math
import random
import statistics
import time
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from rig.daemon import BINARY
from rig.process import output

INTERVAL = 15
REPLICAS_AT_PEAK = 40
UTILIZATION = 0.9
FAULTY_SHARE = 0.02
SPIKE = 100
POLICY = """
prometheus.url = "http://localhost:9090"
[[target]]
name = "trace"
max = 1000
current = "replicas"
signal = [{{ name = "load", query = "load", per_replica = {per_replica} }}]
"""


@dataclass
class Bench:
    folder: Path

    def replay(self, data: Path, per_replica: float, *flags: str) -> str:
        config = self.folder / "trimtab.toml"
        config.write_text(POLICY.format(per_replica=per_replica))
        return output([BINARY, "replay", "--config", config, "--csv", data, "--startup=60s", *flags])

    def figures(self, data: Path, per_replica: float) -> Any:
        text = self.replay(data, per_replica, f"--utilization={UTILIZATION}", "--format=json")
        return json.loads(text)["targets"][0]

    def write(self, cells: list[object]) -> Path:
        """A row for each cycle."""
        rows = "".join(f"{index * INTERVAL},{cell}\n" for index, cell in enumerate(cells))
        (self.folder / "load.csv").write_text("time,load\n" + rows)
        return self.folder / "load.csv"


def read_cycles(trace: Path) -> list[float]:
    """The load in each cycle, from a header and rows of a time and a value, oldest first."""

    def seconds(text: str) -> float:
        if text.replace(".", "").isdigit():
            return float(text)
        return datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp()

    rows = [(seconds(at), float(value)) for at, value in list(csv.reader(trace.read_text().splitlines()))[1:]]
    loads: list[float] = []
    for (_, value), (until, _) in zip(rows, rows[1:]):
        loads += [value] * (math.ceil((until - rows[0][0]) / INTERVAL) - len(loads))
    return [*loads, rows[-1][1]]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def compare_on_clean_data(bench: Bench, traces: list[Path]) -> None:
    print_header("Trace", "Replica-hours", "Unserved", "Ratio", "Changes", "Breaker open")
    ratios = []
    for trace in traces:
        per_replica = max(read_cycles(trace)) / REPLICAS_AT_PEAK
        found = bench.figures(trace, per_replica)
        policy = found["policy"]
        hpa = found["hpa_at_same_cost"]
        ratios.append(max(policy["unserved_share"], 1e-9) / max(hpa["unserved_share"], 1e-9))
        print_row(
            trace.stem,
            f"{policy['replica_hours']:,.1f} / {hpa['replica_hours']:,.1f}",
            f"{policy['unserved_share']:.3%} / {hpa['unserved_share']:.3%}",
            f"{ratios[-1]:.2f}",
            f"{policy['changes']:,} / {hpa['changes']:,}",
            f"{found['breaker']['open_seconds']} s",
        )
    print(f"\nPairs are Trimtab / HPA. Geometric mean of the ratios: {statistics.geometric_mean(ratios):.3f}")


def spoil(loads: list[float]) -> dict[int, object]:
    """What some cycles read instead. The first is spared, since the starting count comes from it."""
    generator = random.Random(1)
    chosen = generator.sample(range(1, len(loads)), round(len(loads) * FAULTY_SHARE))
    return {cycle: ("NaN", "", loads[cycle] * SPIKE)[turn % 3] for turn, cycle in enumerate(chosen)}


def cycle_of(entry: Any) -> int:
    return round(datetime.fromisoformat(entry["time"]).timestamp() / INTERVAL)


def rises(contender: Any) -> set[int]:
    pairs = zip(contender["replicas"], contender["replicas"][1:])
    return {cycle_of(after) for before, after in pairs if after["count"] > before["count"]}


def compare_on_bad_data(bench: Bench, traces: list[Path]) -> None:
    print_header("Trace", "Bad cycles", "Moves when faulty", "Spikes", "Rises on a spike", "Cost", "Changes")
    for trace in traces:
        loads = read_cycles(trace)
        per_replica = max(loads) / REPLICAS_AT_PEAK
        bad = spoil(loads)
        spikes = {cycle for cycle, cell in bad.items() if isinstance(cell, float) and cell > 0}
        clean = bench.figures(trace, per_replica)
        found = bench.figures(bench.write([bad.get(*each) for each in enumerate(loads)]), per_replica)
        both = ("policy", "hpa")
        print_row(
            trace.stem,
            f"{len(bad):,}",
            sum(bool(each["faults"]) and each["desired"] != each["current"] for each in found["decisions"]),
            f"{len(spikes):,}",
            " / ".join(f"{len(rises(found[each]) & spikes):,}" for each in both),
            " / ".join(f"{found[each]['replica_hours'] / clean[each]['replica_hours']:.2f}" for each in both),
            " / ".join(f"{found[each]['changes']:,}" for each in both),
        )
    print("\nCost is replica-hours over those on the clean trace.")


def daily_waves(days: int) -> list[object]:
    generator = random.Random(1)
    day = 86400 // INTERVAL
    waves = (2000 + 1500 * math.sin(cycle * math.tau / day) for cycle in range(days * day))
    return [round(wave * generator.uniform(0.9, 1.1), 2) for wave in waves]


def time_a_month(bench: Bench) -> None:
    data = bench.write(daily_waves(30))
    report = bench.folder / "report.html"
    for name, flag in [
        ("table", "--format=table"),
        ("CSV", "--format=csv"),
        ("report", f"--report={report}"),
    ]:
        seconds = []
        for _ in range(5):
            start = time.perf_counter()
            bench.replay(data, 100, flag)
            seconds.append(time.perf_counter() - start)
        print(f"A month at {INTERVAL} s, as {name}: {statistics.median(seconds):.2f} s")
    print(f"The report has {report.stat().st_size / 1e6:.1f} MB")


def run(folder: Path, traces: list[Path]) -> None:
    bench = Bench(folder)
    time_a_month(bench)
    if traces:
        compare_on_clean_data(bench, traces)
        compare_on_bad_data(bench, traces)
