"""What a cycle and a scrape cost for a large fleet, for targets with a query each, and for a record."""

import json
from functools import partial

from bench import load, turns
from bench.turns import Cost, Turns
from rig.daemon import Daemon
from rig.process import ROOT, output

BENCHMARKS = ROOT / "build/test/benchmarks"
SMALL, LARGE = 10_000, 100_000
HEALTHY = "trimtab_breaker_state{* 0"
GZIP = 'prometheus.compression = "gzip"\nserver.compression = "gzip"\n'
NAMED = """
[[target]]
namespace = "{0}"
name = "{1}"
max = 100
current = {{ query = "replicas", each = {{ name = "deployment", namespace = "namespace" }} }}
signal = [{{ name = "load", query = 'load{{namespace="{0}",deployment="{1}"}}', per_replica = {2} }}]
"""


def floor_milliseconds() -> float:
    flags = ["--benchmark_filter=floor", "--benchmark_format=json", "--benchmark_repetitions=5"]
    runs = json.loads(output([BENCHMARKS, *flags]))["benchmarks"]
    median = {
        run["run_name"]: float(run["cpu_time"]) for run in runs if run.get("aggregate_name") == "median"
    }
    return 2 * median["floor_of_a_reply"] + median["floor_of_the_gauges"]


def of_fleet(daemon: Daemon, size: int, more: str = "") -> Cost:
    interval = 2 if size <= SMALL else 8 if more else 5
    with (
        load.scraped(daemon.folder, size, interval) as prometheus,
        daemon.running(more + load.settings(prometheus, interval)),
    ):
        return turns.measure(daemon, interval, HEALTHY, size)


def of_queries(daemon: Daemon, size: int) -> Cost:
    interval = 2 if size <= 1000 else 4
    rules = "".join(NAMED.format(*load.identity(index), load.PER_REPLICA) for index in range(size))
    with (
        load.scraped(daemon.folder, size, interval) as prometheus,
        daemon.running(load.head(prometheus, interval) + rules),
    ):
        return turns.measure(daemon, interval, HEALTHY, size)


def of_record(daemon: Daemon) -> Cost:
    interval = 4
    with (
        load.scraped(daemon.folder, LARGE, interval) as prometheus,
        daemon.running(load.head(prometheus, interval) + '[[record]]\nname = "screened"\nquery = "load"'),
    ):
        return turns.measure(daemon, interval, "trimtab_record_age_seconds{* 0", LARGE)


def run(runs: Turns) -> None:
    small = runs.compare(f"A fleet of {SMALL:,}", partial(of_fleet, size=SMALL))
    floor = floor_milliseconds()
    print(f"  That is {small.milliseconds / floor:.1f} times the floor of {floor:.1f} ms")
    runs.compare(f"A fleet of {LARGE:,}", partial(of_fleet, size=LARGE))


def run_compressed(runs: Turns) -> None:
    runs.compare(f"A fleet of {SMALL:,}, with gzip both ways", partial(of_fleet, size=SMALL, more=GZIP))


def run_queries(runs: Turns) -> None:
    for size in (1_000, 5_000):
        runs.compare(f"{size:,} targets with a query each", partial(of_queries, size=size))


def run_record(runs: Turns) -> None:
    runs.compare(f"A record of {LARGE:,} series", of_record)
