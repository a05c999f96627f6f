"""What gzip costs and saves on each side, for a large fleet's queries and its scrape."""

import time
from pathlib import Path

from bench import fleet, load
from rig.daemon import Daemon
from rig.process import Process
from rig.prometheus import Prometheus

SIZE = fleet.SIZES[0]
CYCLES = 8


def megabytes_through_loopback() -> float:
    return int(Path("/sys/class/net/lo/statistics/rx_bytes").read_text()) / 1e6


def spent_in_a_cycle(*processes: Process) -> list[float]:
    """Each one's milliseconds, and then the megabytes that were sent."""

    def totals() -> list[float]:
        return [*(1000 * each.cpu_seconds() for each in processes), megabytes_through_loopback()]

    time.sleep(3 * fleet.INTERVAL)
    before = totals()
    time.sleep(CYCLES * fleet.INTERVAL)
    return [(late - early) / CYCLES for early, late in zip(before, totals())]


def run(folder: Path) -> None:
    daemon = Daemon(folder)
    with load.scraped(folder / "queried", SIZE, fleet.INTERVAL) as queried:
        scraper = Prometheus(folder / "scraper", {"trimtab": daemon.port}, f"{fleet.INTERVAL}s")
        try:
            for key in ("", "prometheus.compression", "server.compression"):
                with daemon.running((key and f'{key} = "gzip"\n') + load.settings(queried, fleet.INTERVAL)):
                    own, answering, scraping, sent = spent_in_a_cycle(
                        daemon.process, queried.process, scraper.process
                    )
                print(
                    f"{key or 'neither'}: {own:.0f} ms in Trimtab, {answering:.0f} ms in the Prometheus"
                    f" that it queries, {scraping:.0f} ms in the one that scrapes it; {sent:.1f} MB in all",
                    flush=True,
                )
        finally:
            scraper.kill()
