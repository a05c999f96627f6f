"""What a reload that edits one rule costs, as the file grows."""

import signal
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from bench import load
from rig.daemon import Daemon
from rig.prometheus import Prometheus

SIZES = (1_250, 5_000)
RELOADS = 3
QUERIES = "trimtab_queries_total"


def named(index: int, value: int) -> str:
    return f"name = 't{index}'\ncurrent = '4'\n{signal_of(f'{value} + 0 * {index}')}"


def fleet(index: int, value: int) -> str:
    def series(of: int) -> str:
        return f'label_replace(vector({of}), "app", "t{index}", "", "")'

    return f"each.name = 'app'\ncurrent = '{series(4)}'\n{signal_of(series(value))}"


def signal_of(query: str) -> str:
    return f"signal = [{{ name = 'load', query = '{query}', per_replica = 100, jump = false }}]"


def measure(folder: Path, prometheus: Prometheus, rule: Callable[[int, int], str], size: int) -> float:
    # Cycles start at multiples of the interval, and none may fall into the run.
    interval = max(range(1800, 3600), key=lambda seconds: -time.time() % seconds)

    def settings(first_count: int) -> str:
        rules = (rule(index, 100 * (4 if index else first_count)) for index in range(size))
        head = f"interval = '{interval}s'\nprometheus.url = '{prometheus.url}'\n"
        return head + "".join(f"[[target]]\nmax = 20\n{each}\n" for each in rules)

    seconds = []
    with Daemon(folder).running(settings(4)) as daemon:
        queries = daemon.metric(QUERIES) or 0
        for count in range(5, 5 + RELOADS):
            edited = folder / "edited"
            edited.write_text(daemon.with_address(settings(count)))
            start = daemon.process.cpu_seconds()
            edited.replace(daemon.config)
            daemon.process.child.send_signal(signal.SIGHUP)
            daemon.wait_for_target("default/t0", desired=count)
            seconds.append(daemon.process.cpu_seconds() - start)
        sent = ((daemon.metric(QUERIES) or 0) - queries) / RELOADS
    milliseconds = statistics.median(seconds) * 1000
    print(f"{size:,} {rule.__name__} rules: {milliseconds:.0f} ms and {sent:g} queries a reload", flush=True)
    return milliseconds


def run(folder: Path) -> None:
    with load.scraped(folder, size=1, interval=1) as prometheus:
        for rule in (named, fleet):
            small, large = (measure(folder, prometheus, rule, size) for size in SIZES)
            print(f"  {SIZES[1] // SIZES[0]} times the rules take {large / small:.1f} times the CPU")
