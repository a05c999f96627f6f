"""Measures the forecast: what it costs, how long `tune` takes, and what it gains over a stock HPA."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from bench import fleet
from bench.replay import INTERVAL, Bench, daily_waves, print_header, print_row, read_cycles
from rig.daemon import BINARY
from rig.process import output

DAY = 86400 // INTERVAL
REPLICAS_AT_P99 = 40
STARTUPS = (60, 180, 600)
# Two shares that are both all but zero then compare as equal.
NEGLIGIBLE = 1e-5
POLICY = """
prometheus.url = "http://localhost:9090"
[[target]]
name = "trace"
max = 2000
current = "replicas"
signal = [{{ name = "load", query = "load", per_replica = {per_replica} }}]
{more}
"""


def write_policy(bench: Bench, per_replica: float, more: str = "") -> Path:
    (bench.folder / "trimtab.toml").write_text(POLICY.format(per_replica=per_replica, more=more))
    return bench.folder / "trimtab.toml"


def time_tuning(bench: Bench) -> None:
    flags: list[str | Path] = ["--config", write_policy(bench, 100), "--csv", bench.write(daily_waves(7))]
    start = time.perf_counter()
    output([BINARY, "tune", *flags, "--unserved=0.1%"])
    print(f"\nTuning on a week at {INTERVAL} s: {time.perf_counter() - start:.1f} s")


def against_hpa(bench: Bench, loads: list[float], startup: int) -> tuple[float, float]:
    """Gives unserved demand and changes, each over those of an HPA at the same cost."""
    per_replica = sorted(loads)[int(0.99 * len(loads))] / REPLICAS_AT_P99
    config = write_policy(bench, per_replica, f'forecast.startup = "{startup}s"')
    flags = [f"--startup={startup}s", "--warm-up=2d", "--format=json"]
    found = json.loads(output([BINARY, "replay", "--config", config, "--csv", bench.write([*loads]), *flags]))
    own, hpa = (found["targets"][0][name] for name in ("policy", "hpa_at_same_cost"))
    unserved = (own["unserved_share"] + NEGLIGIBLE) / (hpa["unserved_share"] + NEGLIGIBLE)
    return unserved, (own["changes"] + 1) / (hpa["changes"] + 1)


def print_means(name: str, rows: list[list[tuple[float, float]]]) -> None:
    means = [[statistics.geometric_mean(each) for each in zip(*column)] for column in zip(*rows)]
    print_row(name, *(f"{unserved:.2f} / {changes:.2f}" for unserved, changes in means))


def compare(bench: Bench, traces: list[Path]) -> None:
    print_header("Trace", *(f"Start-up of {startup} s" for startup in STARTUPS))
    rows = []
    for trace in traces:
        loads = read_cycles(trace)[: 9 * DAY]
        if len(loads) > 3 * DAY:
            rows.append([against_hpa(bench, loads, startup) for startup in STARTUPS])
            print_means(trace.stem, rows[-1:])
    for name, part in [("first, third and so on", rows[::2]), ("the others", rows[1::2]), ("all", rows)]:
        print_means(name, part)


def run(folder: Path, traces: list[Path]) -> None:
    subprocess.run([fleet.BENCHMARKS, "--benchmark_filter=forecast"], check=True)
    time_tuning(Bench(folder))
    if traces:
        compare(Bench(folder), traces)
