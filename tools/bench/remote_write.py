"""What it costs Trimtab to send a large fleet's gauges, beside what it costs to have them scraped."""

import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from bench import fleet, load
from bench.turns import await_lull
from rig.daemon import Daemon
from rig.prometheus import RECEIVES, Prometheus

SIZE = fleet.SMALL
INTERVAL = 3
CYCLES = 24


def milliseconds_in_a_cycle(daemons: list[Daemon]) -> list[float]:
    """The median of each. They run at the same time, so that the machine's moods touch them alike."""
    time.sleep(6 * INTERVAL)
    totals = []
    for _ in range(CYCLES + 1):
        await_lull(INTERVAL)
        totals.append([each.process.cpu_seconds() for each in daemons])
    return [
        1000 * statistics.median(late - early for early, late in zip(own, own[1:])) for own in zip(*totals)
    ]


def run(folder: Path) -> None:
    with ExitStack() as stack:
        queried = stack.enter_context(load.scraped(folder / "queried", SIZE, INTERVAL))
        daemons = alone, scraped, writing = [
            Daemon(folder / name) for name in ("alone", "scraped", "writing")
        ]
        jobs = {"scraped": scraped.port}
        store = Prometheus(folder / "store", jobs, f"{INTERVAL}s", RECEIVES)
        stack.callback(store.kill)
        for daemon in daemons:
            daemon.folder.mkdir()
            more = f'[[remote_write]]\nurl = "{store.url}/api/v1/write"' if daemon is writing else ""
            stack.enter_context(daemon.running(load.settings(queried, INTERVAL) + more))
        base, with_scrape, with_write = milliseconds_in_a_cycle(daemons)
        store.wait_for(f"count(trimtab_desired_replicas) == {2 * SIZE}")
        scrape, write = with_scrape - base, with_write - base
        print(
            f"{SIZE:,} targets: {base:.1f} ms a cycle; a scrape adds {scrape:.1f} ms, and remote"
            f" write {write:.1f} ms: {write / scrape:.2f} times as much"
        )
        megabytes = (each.process.megabytes("VmHWM") for each in (alone, scraped, writing))
        print("Resident at most: {:.0f} MB alone, {:.0f} MB scraped, {:.0f} MB writing".format(*megabytes))
