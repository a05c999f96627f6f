"""What a cycle and a scrape cost for a large fleet, beside the floor and beside a recording rule."""

import json
import socket
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from bench import load
from rig.daemon import Daemon
from rig.process import ROOT, output
from rig.prometheus import Prometheus

BENCHMARKS = ROOT / "build/test/benchmarks"
INTERVAL = 5
CYCLES = 12
SIZES = (10_000, 100_000)


@dataclass
class Cost:
    milliseconds: float
    megabytes: float
    queries: float
    prometheus_milliseconds: float


def floor_milliseconds() -> float:
    flags = ["--benchmark_filter=floor", "--benchmark_format=json", "--benchmark_repetitions=5"]
    runs = json.loads(output([BENCHMARKS, *flags]))["benchmarks"]
    median = {
        run["run_name"]: float(run["cpu_time"]) for run in runs if run.get("aggregate_name") == "median"
    }
    reply, gauges = median["floor_of_a_reply"], median["floor_of_the_gauges"]
    print(f"The floor for {SIZES[0]:,} targets: {reply:.1f} ms a reply, {gauges:.1f} ms for the gauges")
    return 2 * reply + gauges


def scrape(daemon: Daemon) -> None:
    buffer = bytearray(1 << 20)
    with socket.create_connection(("127.0.0.1", daemon.port)) as connection:
        connection.sendall(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        while connection.recv_into(buffer):
            pass


def await_lull() -> None:
    """Late in the interval, when its cycle is over."""
    time.sleep((INTERVAL * 0.8 - time.time()) % INTERVAL)


def measure_daemon(daemon: Daemon, prometheus: Prometheus, size: int) -> Cost:
    time.sleep(3 * INTERVAL)
    await_lull()
    before = daemon.metrics()
    prometheus_before = prometheus.process.cpu_seconds()
    readings = []
    for _ in range(CYCLES):
        start = daemon.process.cpu_seconds()
        await_lull()
        scrape(daemon)
        readings.append(daemon.process.cpu_seconds() - start)
    prometheus_seconds = prometheus.process.cpu_seconds() - prometheus_before
    after = daemon.metrics()
    cycles = after["trimtab_cycles_total"] - before["trimtab_cycles_total"]
    closed = sum(series.startswith("trimtab_breaker_state") and value == 0 for series, value in after.items())
    assert (cycles, closed) == (CYCLES, size), f"{cycles} cycles, and {closed} healthy targets"
    return Cost(
        statistics.mean(readings) * 1000,
        daemon.process.megabytes("VmHWM"),
        (after["trimtab_queries_total"] - before["trimtab_queries_total"]) / cycles,
        prometheus_seconds / CYCLES * 1000,
    )


def prometheus_milliseconds(prometheus: Prometheus) -> float:
    start = prometheus.process.cpu_seconds()
    time.sleep(CYCLES * INTERVAL / 2)
    return (prometheus.process.cpu_seconds() - start) / (CYCLES / 2) * 1000


def measure(folder: Path, size: int) -> Cost:
    with load.scraped(folder, size, INTERVAL) as prometheus:
        with Daemon(folder).running(load.settings(prometheus, INTERVAL)) as daemon:
            cost = measure_daemon(daemon, prometheus, size)
        print(
            f"{size:,} targets: {cost.milliseconds:.1f} ms a cycle and scrape,"
            f" {cost.megabytes:.0f} MB at most, {cost.queries:g} queries a cycle",
            flush=True,
        )
        alone = prometheus_milliseconds(prometheus)
        prometheus.record({"desired": f"ceil(load / {load.PER_REPLICA})"}, f"{INTERVAL}s")
        prometheus.wait_for(f"count(desired offset {INTERVAL}s) == {size}")
        print(
            f"  Prometheus, beyond the {alone:.0f} ms of its scraping:"
            f" {cost.prometheus_milliseconds - alone:.0f} ms for those queries,"
            f" {prometheus_milliseconds(prometheus) - alone:.0f} ms for a recording rule"
        )
    return cost


def run(folder: Path) -> None:
    floor = floor_milliseconds()
    small, large = (measure(folder / str(size), size) for size in SIZES)
    print(f"{SIZES[0]:,} targets take {small.milliseconds / floor:.1f} times the floor of {floor:.1f} ms")
    print(
        f"{SIZES[1]:,} take {large.milliseconds / small.milliseconds:.1f} times their CPU,"
        f" and {large.megabytes / small.megabytes:.1f} times their memory"
    )
