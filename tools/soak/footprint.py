"""Whether a process's memory and descriptors stay flat."""

import statistics

from rig.process import Process

MOST_GROWTH_MEGABYTES = 1
MOST_GROWTH_DESCRIPTORS = 2


class Footprint:
    def __init__(self) -> None:
        self.samples: list[tuple[float, int]] = []

    def note(self, process: Process) -> None:
        self.samples.append((process.megabytes(), process.descriptors()))

    def check(self) -> None:
        """From the middle fifth of the run to the last. Before, the page's list of changes is filling."""
        fifth = len(self.samples) // 5
        limits = [("MB", MOST_GROWTH_MEGABYTES), ("descriptors", MOST_GROWTH_DESCRIPTORS)]
        for (unit, limit), values in zip(limits, zip(*self.samples)):
            early, late = statistics.median(values[2 * fifth : 3 * fifth]), statistics.median(values[-fifth:])
            print(
                f"{unit}: {early:.3g} in the middle fifth, {late:.3g} in the last, {max(values):.3g} at most"
            )
            assert late <= early + limit, f"the {unit} grow"
