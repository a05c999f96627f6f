"""How long the page takes with a large fleet, and whether open pages delay the cycles."""

import os
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import load
from bench.turns import await_lull
from rig.daemon import Daemon

SIZE = 100_000
INTERVAL = 10
CYCLES_IN_A_TURN = 2
TURNS = 4
OPEN_PAGES = 10
# As render/web/page.js has them.
REFRESH_SECONDS = 2
CHARTS_SECONDS = 5


def target_page(index: int) -> str:
    return "/?namespace={}&name={}".format(*load.identity(index * 7919 % SIZE))


KINDS = {
    "the list": "/",
    "the list, filtered": "/?namespace=team-7&state=scaling",
    "the list, searched": "/?search=service-0999+closed",
    "a target's page": target_page(0),
}


def seconds_for(daemon: Daemon, path: str) -> float:
    start = time.perf_counter()
    reply = daemon.get(path)
    assert reply.status == 200, reply.text
    return time.perf_counter() - start


def print_answers(daemon: Daemon) -> None:
    """Twice a second, so that some are asked for during a cycle, and some are the first after one."""
    seconds: dict[str, list[float]] = {kind: [] for kind in KINDS}
    end = time.monotonic() + 3 * INTERVAL
    while time.monotonic() < end:
        for kind, path in KINDS.items():
            seconds[kind].append(seconds_for(daemon, path))
        time.sleep(0.5)
    for kind, each in seconds.items():
        print(f"{kind}: median {statistics.median(each) * 1000:.1f} ms, longest {max(each) * 1000:.0f} ms")


def keep_open(daemon: Daemon, index: int, closed: threading.Event) -> None:
    """Half of the pages are lists, and half are targets' with their charts."""
    path = target_page(index) if index % 2 else list(KINDS.values())[index % 3]
    charts_due = 0.0
    while not closed.wait(REFRESH_SECONDS):
        seconds_for(daemon, path)
        if index % 2 and time.monotonic() >= charts_due:
            charts_due = time.monotonic() + CHARTS_SECONDS
            seconds_for(daemon, path + "&chart=hour")


def measure_cycles(daemon: Daemon, pages: int) -> tuple[float, float, float, float]:
    """The cycles that have ended, their mean length, and the CPU for one on their thread and the others."""
    closed = threading.Event()
    process = daemon.process
    before = daemon.own_metrics()
    main, whole = process.main_thread_seconds(), process.cpu_seconds()
    with ThreadPoolExecutor(OPEN_PAGES) as readers:
        opened = [readers.submit(keep_open, daemon, index, closed) for index in range(pages)]
        time.sleep((CYCLES_IN_A_TURN - 0.5) * INTERVAL)
        await_lull(INTERVAL)
        main, whole = process.main_thread_seconds() - main, process.cpu_seconds() - whole
        after = daemon.own_metrics()
        closed.set()
        for page in opened:
            page.result()
    cycles, seconds = (
        after[series] - before[series]
        for series in ("trimtab_cycles_total", "trimtab_cycle_duration_seconds_sum")
    )
    return cycles, seconds / cycles, main / cycles, (whole - main) / cycles


def print_cycles(daemon: Daemon) -> None:
    """In turns, so that a machine that gets busier weighs on both."""
    await_lull(INTERVAL)
    turns = [(pages, measure_cycles(daemon, pages)) for pages in (0, OPEN_PAGES) * TURNS]
    for pages in (0, OPEN_PAGES):
        cycles, *others = zip(*(figures for open_pages, figures in turns if open_pages == pages))
        length, main, rest = (statistics.mean(each) * 1000 for each in others)
        print(
            f"{pages} open pages: {sum(cycles):g} of {TURNS * CYCLES_IN_A_TURN} cycles,"
            f" of {length:.0f} ms each ({min(others[0]):.1f} to {max(others[0]):.1f} s, by turn);"
            f" CPU for one: {main:.0f} ms on their thread, {rest:.0f} ms on the others"
        )


def run(folder: Path) -> None:
    with load.scraped(folder, SIZE, INTERVAL) as prometheus:
        # Without a scale-down window, no history is read beside the cycles.
        settings = load.settings(prometheus, INTERVAL, 'current = "replicas"\nscale_down.window = "0s"')
        with Daemon(folder).running(settings) as daemon:
            time.sleep(2 * INTERVAL)
            assert f"{SIZE} targets" in daemon.get("/").text
            print_answers(daemon)
            print_cycles(daemon)
    print(f"The machine's load average was {os.getloadavg()[1]:.1f}, on {os.cpu_count()} cores")
