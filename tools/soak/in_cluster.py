"""Takes two instances through each trouble in turn, under a load that changes."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from soak.footprint import Footprint
from soak.promises import Promises
from soak.site import Site
from soak.troubles import Trouble, all_troubles
from soak.workloads import BROKEN, FOLLOWERS

LONGEST_WAIT = 150
AUTOSCALER = "/apis/trimtab.dev/v1alpha1/namespaces/default/autoscalers/by-pods"
# Memory and descriptors are still finding their level in a shorter run.
FEWEST_MINUTES_TO_JUDGE = 10
WRITTEN = tuple(name for name in FOLLOWERS if name != "under-hpa")


class ClusterSoak:
    def __init__(self, site: Site, seed: int) -> None:
        self.site = site
        self.random = random.Random(seed)
        self.promises = Promises(site)
        self.footprint = Footprint()

    def troubles(self) -> Iterator[Trouble]:
        everything = all_troubles(self.site)
        while True:
            yield from self.random.sample(everything, len(everything))

    def check_until(self, what: str, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while True:
            self.promises.check()
            if is_done():
                return
            workloads = self.site.workloads
            assert time.monotonic() < deadline, f"waited for {what}: {workloads.counts} for {workloads.need}"
            time.sleep(0.5)

    def has_recovered(self) -> bool:
        """The soak's own view of the counts lags when the API server has been away, so it has to agree."""
        counts = self.site.workloads.counts
        return self.promises.have_settled() and all(
            target["breaker"] == "closed" and target["desired"] == target["current"] == counts[target["name"]]
            for instance in self.site.instances
            for path, target in instance.daemon.targets().items()
            if path.startswith("default/") and path != BROKEN
        )

    def is_reported(self) -> bool:
        """The forecast's gauge comes from the instance that pushes it."""
        status = self.site.cluster.get(AUTOSCALER).json().get("status", {})
        pushed = 'time() - timestamp(trimtab_forecast_history_seconds{job="trimtab"}) < 5'
        is_current = status.get("desiredReplicas") == self.site.workloads.counts["by-pods"]
        return is_current and bool(self.site.prometheus.query(pushed))

    def play(self, trouble: Trouble) -> None:
        workloads = self.site.workloads
        need = self.random.choice([workloads.need, *self.random.sample(range(4, 11), 2)])
        ends = time.monotonic() + self.random.uniform(3, 25)
        print(
            f"{time.strftime('%H:%M:%S', time.gmtime())}  {trouble.name}; {workloads.need} to {need} replicas"
        )
        self.promises.begin_episode()
        with trouble.during():
            workloads.set_need(need)
            self.check_until("the trouble's end", lambda: time.monotonic() > ends)
            if trouble.is_confined:
                self.check_until("the other instance to write", lambda: self.promises.have_settled(WRITTEN))
        self.check_until("the counts to settle", self.has_recovered)
        self.check_until("the status and the pushed gauges", self.is_reported)
        self.footprint.note(self.site.instances[0].daemon.process)


def run(folder: Path, seed: int, minutes: float) -> None:
    with ExitStack() as cleanup:
        soak = ClusterSoak(Site(folder, cleanup), seed)
        ends = time.monotonic() + 60 * minutes
        for played, trouble in enumerate(soak.troubles(), start=1):
            soak.play(trouble)
            if time.monotonic() > ends:
                break
        print(f"{played} troubles, {soak.promises.check_logs():,} changes checked")
        if minutes >= FEWEST_MINUTES_TO_JUDGE:
            soak.footprint.check()
