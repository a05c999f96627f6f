"""How the time and memory for reading users' input grow, from a usual size to ten times that."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from rig.daemon import BINARY
from rig.process import environment

RULES = 500
ROUNDS = 3
HEAD = 'prometheus.url = "http://127.0.0.1:1"\n'


def objects(count: int, api: str, kind: str, spec: Callable[[int], dict[str, object]]) -> str:
    def one(index: int) -> object:
        metadata = {"namespace": f"team-{index % 100}", "name": f"app-{index}"}
        whole = {"scaleTargetRef": {"name": f"app-{index}"}} | spec(index)
        return {"apiVersion": api, "kind": kind, "metadata": metadata, "spec": whole}

    return "\n---\n".join(json.dumps(one(index)) for index in range(count))


def autoscalers(times: int) -> str:
    def spec(index: int) -> dict[str, object]:
        return {"maxReplicas": 9, "signals": [{"name": "a", "query": f"sum(load_{index})", "perReplica": 1}]}

    return objects(times * RULES, "trimtab.dev/v1alpha1", "Autoscaler", spec)


def scaled_objects(times: int) -> str:
    def spec(index: int) -> dict[str, object]:
        metadata = {"serverAddress": "http://127.0.0.1:1", "query": f"sum(load_{index})", "threshold": "1"}
        return {"triggers": [{"type": "prometheus", "metadata": metadata}]}

    return objects(times * RULES, "keda.sh/v1alpha1", "ScaledObject", spec)


def targets(keys: str) -> str:
    rule = "[[target]]\nname = 't{}'\nmax = 9\ncurrent = 'replicas'\n{}\n"
    return HEAD + "".join(rule.format(index, keys) for index in range(RULES))


def queries(times: int) -> str:
    promql = "+".join(['sum(rate(requests_total{job="a"}[1m]))'] * 30 * times)
    return targets(f"signal = [{{ name = 'a', query = '{promql}', per_replica = 1 }}]")


def schedules(times: int) -> str:
    return targets(
        "[[target.schedule]]\nstart = '0 8 * * mon-fri'\nend = '0 18 1,15 * *'\nmin = 2\n" * 3 * times
    )


def cost(command: list[str | Path]) -> tuple[float, float]:
    """Milliseconds of CPU, and the most megabytes. `time` is between, since a child starts with our size."""
    report = subprocess.run(
        ["time", "--format=%U %S %M", *command], capture_output=True, text=True, env=environment()
    )
    assert report.returncode == 0, report.stderr[-2000:]
    user, system, kilobytes = map(float, report.stderr.splitlines()[-1].split())
    return (user + system) * 1000, kilobytes * 1024 / 1e6


def run(folder: Path) -> None:
    for title, arguments, name, make in [
        (f"{RULES} Autoscalers", ["check", "--config"], "a.yaml", autoscalers),
        (f"{RULES} ScaledObjects", ["import"], "a.yaml", scaled_objects),
        (f"{RULES} queries of 1.2 kB", ["check", "--config"], "a.toml", queries),
        (f"{RULES} targets with 3 cron schedules", ["check", "--config"], "a.toml", schedules),
    ]:
        costs = []
        for times in (1, 10):
            (folder / name).write_text(make(times))
            least = min(cost([BINARY, *arguments, folder / name]) for _ in range(ROUNDS))
            costs.append("{:.0f} ms, {:.0f} MB".format(*least))
        print(f"{title}: {costs[0]}; ten times the size: {costs[1]}", flush=True)
