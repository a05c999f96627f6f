"""What has to hold at every moment of the cluster soak."""

import json
import math
import time
from collections import deque
from datetime import datetime
from typing import Any

from soak.site import Instance, Site
from soak.workloads import BLOCKED, BLOCKED_STEP, BROKEN, DRAIN_SECONDS, EXACT, FIRST_NEED, FOLLOWERS, MAXIMUM

OLDEST_DECISION = 10
ALL = {BLOCKED, BROKEN, *(f"default/{name}" for name in FOLLOWERS)}


class Promises:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.workloads = site.workloads
        self._had_two_leaders = False
        self._backlogs: deque[float] = deque(maxlen=120)
        self.begin_episode()

    def begin_episode(self) -> None:
        """The load may be about to change. A count that is near its need may yet take its last step there."""
        self._before = dict(self.workloads.counts)
        self._need_before = self.workloads.need

    def have_settled(self, names: tuple[str, ...] = FOLLOWERS) -> bool:
        need, counts = self.workloads.need, self.workloads.counts
        return all(
            counts[name] == need if name in EXACT else need - 1 <= counts[name] <= math.ceil(1.2 * need)
            for name in names
        )

    def check(self) -> None:
        self._check_counts()
        running = [each for each in self.site.instances if each.is_running]
        leaders = sum(self._check_instance(each) for each in running)
        # The two are not looked at in the same instant.
        assert leaders < 2 or not self._had_two_leaders, "two instances hold the Lease"
        self._had_two_leaders = leaders == 2

    def _check_counts(self) -> None:
        """Bad data, a restart and a new leader move no count, and none chases its own tail."""
        need, counts = self.workloads.need, dict(self.workloads.counts)
        self._backlogs.append(self.workloads.backlog)
        for name in FOLLOWERS:
            to_drain = max(self._backlogs) / 100 / DRAIN_SECONDS if name == "by-queue" else 0
            least, most = (need, need) if name in EXACT else (need - 1, math.ceil(1.5 * need + to_drain))
            earlier = (self._before[name], self._need_before)
            assert (
                min(*earlier, least) <= counts[name] <= max(*earlier, most)
            ), f"{name} went from {self._before[name]} to {counts[name]}, and needs {need}"
        assert counts["broken"] == FIRST_NEED, "bad data has moved a count"

    def _check_instance(self, instance: Instance) -> bool:
        """Gives whether it leads."""
        targets, metrics = instance.daemon.targets(), instance.daemon.metrics()
        assert targets.keys() == ALL, f"{instance.name} has lost {ALL - targets.keys()}"
        for target in targets.values():
            check_decision(target)
            labels = f'target="{target["name"]}",target_namespace="{target["namespace"]}"'
            assert f"trimtab_desired_replicas{{{labels}}}" in metrics, f"no gauge for {labels}"
        assert targets[BLOCKED]["desired"] <= FIRST_NEED + BLOCKED_STEP, "a failed write has counted as made"
        return metrics["trimtab_leader"] == 1

    def check_logs(self) -> int:
        """They have every change, also those between two looks. Gives how many."""
        checked = 0
        for instance in self.site.instances:
            with instance.daemon.process.log_file.open() as log:
                changes = [line for line in map(json.loads, log) if line.get("desired") is not None]
            desired: dict[str, int] = {}
            for line in changes:
                before = min(desired.get(line["target"], line["current"]), line["current"])
                assert line["breaker"] == "closed" or line["desired"] >= before, f"a fall on bad data: {line}"
                desired[line["target"]] = line["desired"]
            checked += len(changes)
        return checked


def check_decision(target: Any) -> None:
    age = time.time() - datetime.fromisoformat(target["time"]).timestamp()
    assert age < OLDEST_DECISION, f"the decision is {age:.0f} s old: {target}"
    assert target["desired"] in range(MAXIMUM + 1) and target["reason"] and target["explanation"], target
