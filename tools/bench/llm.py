"""`saturation` against the model of vLLM, beside the smallest fixed count that does as well."""

import csv
import json
import os
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rig.daemon import BINARY
from rig.process import output

CYCLE = 15
HOUR = 3600
WARM_UP = 20 * 60
SEEDS = range(1, 6)
MOST_SLOW = 0.02
MOST_HOURS = 1.3
START = 1_767_225_600
SATURATION = 'saturation.engine = "vllm"'


@dataclass(frozen=True)
class Load:
    name: str
    rates: tuple[float, ...]
    """Requests a second, for each cycle."""


@dataclass(frozen=True)
class Condition:
    name: str = "as it is"
    speed: float = 1
    startup: int = 300
    scrape: int = CYCLE
    longer_answers: bool = False


@dataclass(frozen=True)
class Run:
    load: Load
    condition: Condition
    seed: int
    start: int
    policy: str = SATURATION
    signals: str = ""
    is_fixed: bool = False


@dataclass(frozen=True)
class Figures:
    hours: float
    slow: float
    late_changes: int
    """In the second half."""


CONDITIONS = [
    Condition(),
    Condition("half as fast", speed=0.5),
    Condition("twice as fast", speed=2),
    Condition("longer answers", longer_answers=True),
    Condition("start-up of 1 min", startup=60),
    Condition("start-up of 10 min", startup=600),
    Condition("a scrape a minute", scrape=60),
]
# One replica finishes about 6.6 requests of 1,366 tokens a second.
OTHER_POLICIES = {
    "tokens, at 80% of a benchmark": (
        "signal = [{ name = 'it', query = 'sum(rate(tokens[1m]))', per_replica = 7200 }]",
        "signals.it = 'tokens'",
    ),
    "waiting requests, 5 a replica": (
        "signal = [{ name = 'it', query = 'sum(waiting)', per_replica = 5, jump = false }]",
        "signals.it = 'waiting'",
    ),
}


def read_values(path: Path) -> list[float]:
    return [float(row[1]) for row in list(csv.reader(path.read_text().splitlines()))[1:]]


def repeated(name: str, path: Path, factor: float) -> Load:
    values = read_values(path)
    return Load(name, tuple(factor * values[cycle % len(values)] for cycle in range(2 * HOUR // CYCLE)))


def first_day(name: str, path: Path, factor: float) -> Load:
    """Of a trace with a value every ten minutes, interpolated."""
    values, cycles = read_values(path), 600 // CYCLE
    places = (divmod(cycle, cycles) for cycle in range(24 * HOUR // CYCLE))
    return Load(
        name, tuple(factor * (values[at] + (values[at + 1] - values[at]) * on / cycles) for at, on in places)
    )


def loads(traces: Path | None) -> Iterator[Load]:
    yield Load("constant", (30.0,) * (2 * HOUR // CYCLE))
    if traces:
        yield repeated("conversation", traces / "llm-conv.csv", 6)
        yield first_day("a day", traces / "llm-fortnight.csv", 0.1)


def replay(run: Run) -> Any:
    condition = run.condition
    bounds = f"min = {run.start}, max = {run.start}" if run.is_fixed else "max = 100"
    change = f"change = {{ at = '{len(run.load.rates) * CYCLE // 2}s', answer_tokens = 633 }}"
    with TemporaryDirectory() as scratch:
        config, model, load = (Path(scratch, name) for name in ("trimtab.toml", "model.toml", "load.csv"))
        config.write_text(
            "prometheus.url = 'http://localhost:9090'\n[kubernetes]\n[[pool]]\nname = 'model'\n"
            f"{run.policy}\nvariant = [{{ workload = 'Deployment/llm', {bounds} }}]\n"
        )
        model.write_text(
            f"scrape_interval = '{condition.scrape}s'\n{run.signals}\n[vllm]\nseed = {run.seed}\n"
            f"speed.llm = {condition.speed}\n{change if condition.longer_answers else ''}\n"
        )
        rows = (f"{START + cycle * CYCLE},{rate:.4f}\n" for cycle, rate in enumerate(run.load.rates))
        load.write_text("time,offered\n" + "".join(rows))
        flags = [f"--start={run.start}", f"--startup={condition.startup}s", "--format=json"]
        return json.loads(output([BINARY, "replay", "-c", config, "--model", model, "--csv", load, *flags]))


def cycle_of(entry: Any) -> int:
    return round(datetime.fromisoformat(entry["time"]).timestamp() - START) // CYCLE


def measure(run: Run) -> Figures:
    """After a sudden change, one start-up and five minutes are left out."""
    pool = replay(run)["pools"][0]
    cycles = len(run.load.rates)
    changes = {cycle_of(point): point["count"] for point in pool["policy"]["replicas"]}
    counts = [run.start]
    for cycle in range(cycles):
        counts.append(changes.get(cycle, counts[-1]))
    grace = (run.condition.startup + 300) // CYCLE if run.condition.longer_answers else 0
    scored = [cycle for cycle in range(WARM_UP // CYCLE, cycles) if not 0 <= cycle - cycles // 2 < grace]
    requests = [pool["requests"][cycle] for cycle in scored]
    return Figures(
        hours=sum(counts[cycle + 1] for cycle in scored) * CYCLE / HOUR,
        slow=sum(each["slow"] for each in requests) / sum(each["all"] for each in requests),
        late_changes=sum(counts[cycle] != counts[cycle + 1] for cycle in range(cycles // 2, cycles)),
    )


def smallest_fixed(load: Load, condition: Condition) -> tuple[int, Figures]:
    """The smallest count with which few enough requests wait, over all seeds together."""
    low, high, best = 0, 64, None
    while high - low > 1:
        count = (low + high) // 2 if best else min(2 * low + 4, high - 1)
        runs = [measure(Run(load, condition, seed, count, is_fixed=True)) for seed in SEEDS]
        figures = replace(runs[0], slow=statistics.mean(each.slow for each in runs))
        low, high, best = (low, count, figures) if figures.slow <= MOST_SLOW else (count, high, best)
    assert best, f"no fixed count carries {load.name}"
    return high, best


def runs_around(
    fixed: int, load: Load, condition: Condition, policy: str = SATURATION, signals: str = ""
) -> list[Figures]:
    starts = (max(fixed // 2, 1), 2 * fixed)
    return [measure(Run(load, condition, seed, start, policy, signals)) for seed in SEEDS for start in starts]


def condition_row(load: Load, condition: Condition) -> str:
    count, fixed = smallest_fixed(load, condition)
    runs = runs_around(count, load, condition)
    slow, hours = max(each.slow for each in runs), max(each.hours for each in runs) / fixed.hours
    verdict = "" if slow <= MOST_SLOW and hours <= MOST_HOURS else " MISSED"
    changes = max(each.late_changes for each in runs)
    return f"| {load.name} | {condition.name} | {count} | {slow:.1%} | {hours:.2f} | {changes} |{verdict}"


def policy_column(load: Load) -> list[str]:
    count, fixed = smallest_fixed(load, Condition())
    policies = [(SATURATION, ""), *OTHER_POLICIES.values()]
    return [
        f"{statistics.mean(each.hours for each in runs):.1f} / "
        f"{statistics.mean(each.slow for each in runs):.1%}"
        for runs in [*(runs_around(count, load, Condition(), *policy) for policy in policies), [fixed]]
    ]


def run(traces: Path | None) -> None:
    steady = list(loads(traces))
    all_loads = steady + ([repeated("code", traces / "llm-code.csv", 4)] if traces else [])
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        print("The worst of five seeds and two starts. Hours are over those of the fixed count.\n")
        print("| Load | Condition | Fixed count | Waited over 2 s | Hours | Changes in the second half |")
        print("|---|---|---|---|---|---|")
        cases = [(load, condition) for load in steady for condition in CONDITIONS]
        for row in pool.map(condition_row, *zip(*cases)):
            print(row, flush=True)
        columns = list(pool.map(policy_column, all_loads))
    print("\nMeans, as GPU-hours / requests that waited over 2 s.\n")
    print(f"| Policy | {' | '.join(load.name for load in all_loads)} |\n|---|{'---|' * len(all_loads)}")
    for name, cells in zip(["`saturation`", *OTHER_POLICIES, "the smallest fixed count"], zip(*columns)):
        print(f"| {name} | {' | '.join(cells)} |")
