"""Series in Prometheus's text format, and a release's catalogue of them."""

import re
from typing import NamedTuple

from frozen import files, missing, read, version_of


class Series(NamedTuple):
    name: str
    labels: dict[str, str]
    value: float | None

    @staticmethod
    def parse(line):
        name, labels, value = re.fullmatch(r"([\w:]+)(?:\{(.*)\})? ?(\S*)", line).groups("")
        return Series(name, dict(re.findall(r'(\w+)="(.*?)"', labels)), float(value) if value else None)

    def family(self):
        return re.sub(r"(?<=_seconds)_(bucket|sum|count)$", "", self.name)

    def describes(self, other):
        """A frozen series names the labels that pick it out, and may leave the value open."""
        return (
            self.name == other.name
            and self.labels.items() <= other.labels.items()
            and self.value in (None, other.value)
        )


def catalogue_up_to(release):
    """A release lists only the metrics that it adds or extends."""
    earlier = [file for file in files("gauges.yaml") if version_of(file.parent) <= version_of(release)]
    return {family: entry for file in earlier for family, entry in read(file).items()}


def missing_series(lines, catalogue, scrape):
    """Each of `lines` has to be served, with the type and all the labels that the catalogue gives it."""
    types = dict(re.findall(r"^# TYPE (\S+) (\w+)", scrape, re.M))
    served = [Series.parse(line) for line in scrape.splitlines() if not line.startswith("#")]
    problems = []
    for line in lines:
        frozen = Series.parse(line)
        family = frozen.family()
        if found := next(filter(frozen.describes, served), None):
            entry = {"type": catalogue[family]["type"], "labels": catalogue[family].get("labels", [])}
            problems += missing(entry, {"type": types.get(family), "labels": list(found.labels)}, family)
        else:
            target = frozen.labels.get("target")
            near = [
                each for each in served if (each.name, each.labels.get("target")) == (frozen.name, target)
            ]
            problems.append(f"{line} is not served; these are: {near}")
    return problems
