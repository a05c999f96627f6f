"""The daemon and a real Prometheus against the model of vLLM: two hours of it in four minutes."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.llm import CYCLE, HOUR, WARM_UP, Condition, Load, loads, smallest_fixed
from rig.process import wait_for
from rig.vllm import SimulatedPool


def row(folder: Path, load: Load, fixed: int, start: int) -> str:
    own = folder / f"{load.name}-{start}"
    own.mkdir()
    length = len(load.rates)
    with SimulatedPool(own, start, lambda cycle: load.rates[min(cycle, length - 1)]) as pool:
        wait_for("the last cycle", lambda: len(pool.cycles) >= length, timeout=length)
    scored = pool.cycles[WARM_UP // CYCLE : length]
    slow = (scored[-1].slow_requests - scored[0].slow_requests) / (scored[-1].requests - scored[0].requests)
    hours = sum(cycle.replicas for cycle in scored) / len(scored) / fixed
    late = pool.cycles[length // 2 : length]
    changes = sum(one.replicas != other.replicas for one, other in zip(late, late[1:]))
    return f"| {load.name} | {start} | {slow:.1%} | {hours:.2f} | {changes} |"


def run(folder: Path, traces: Path | None) -> None:
    short = [load for load in loads(traces) if len(load.rates) * CYCLE <= 2 * HOUR]
    counts = [smallest_fixed(load, Condition())[0] for load in short]
    print("| Load | Start | Waited over 2 s | Hours, over the fixed count's | Changes in the second hour |")
    print("|---|---|---|---|---|")
    with ThreadPoolExecutor(2 * len(short)) as threads:
        rows = [
            threads.submit(row, folder, load, fixed, start)
            for load, fixed in zip(short, counts)
            for start in (fixed // 2, 2 * fixed)
        ]
        print("\n".join(each.result() for each in rows))
