"""`saturation` and budgets, on a real Prometheus."""

import re
import time

import pytest
from rig.process import wait_for
from rig.vllm import SPEED, SimulatedPool
from settings import header, trimtab

LLM = '{target="llm",target_namespace="default"}'


def test_a_pool_wakes_from_zero_and_learns_its_capacity(tmp_path):
    def has_learned():
        tokens = pool.daemon.metric(f"trimtab_replica_capacity_tokens_per_second{LLM}") or 0
        return 7000 < tokens / SPEED < 11000

    def serves_all():
        first, last = pool.cycles[-12:][0], pool.cycles[-1]
        return last.requests > first.requests and last.slow_requests == first.slow_requests

    with SimulatedPool(tmp_path, 0, lambda _cycle: 12) as pool:
        wait_for("three minutes in which no request waits", serves_all, timeout=180)
        wait_for("the capacity", has_learned)
        assert 2 <= pool.replicas <= max(cycle.replicas for cycle in pool.cycles) <= 6
        explained = pool.daemon.target("default/model")["explanation"]
        assert "tokens arrive per second" in explained, explained
        assert 0 < pool.daemon.metric(f"trimtab_replica_capacity_confidence{LLM}") <= 1
        assert "tokens per second; it has been seen" in pool.daemon.get("/?namespace=default&name=llm").text


def check_live(prometheus, exporter, tmp_path, keys, series, replicas=2):
    """`series` has, for the further labels of each pod or engine, its metrics. A counter has its rate."""
    start = time.time()
    for labels, metrics in series.items():
        for name, value in metrics.items():
            sample = (lambda rate=value: (time.time() - start) * rate) if name.endswith("_total") else value
            exporter[f'{name}{{model_name="{tmp_path.name}",{labels}}}'] = sample
    prometheus.wait_for(f'count({{model_name="{tmp_path.name}"}} offset 2s)')
    (tmp_path / "a.toml").write_text(
        header(prometheus.url)
        + f"""
        [[pool]]
        name = "model"
        saturation = {{ {keys.replace("MODEL", f'model_name="{tmp_path.name}"')} }}
        scale_down.window = "0s"
        variant = [{{ name = "a", max = 99, current = "vector({replicas})" }}]
        """
    )
    return trimtab("check", "--live", "-c", tmp_path / "a.toml").stdout


def sglang(kv, **more):
    return {"sglang:token_usage": kv, "sglang:num_queue_reqs": 0} | {
        f"sglang:{k}": v for k, v in more.items()
    }


def vllm(kv, prefix="vllm:"):
    return {f"{prefix}kv_cache_usage_perc": kv, f"{prefix}num_requests_waiting": 0}


def two_pods(metrics):
    return {'pod="a-0"': metrics, 'pod="a-1"': metrics}


DECODE = "engine = 'sglang', role = 'decode', selector = 'MODEL'"
VLLM = "engine = 'vllm', selector = 'MODEL'"
CASES = {
    "decode requests wait for memory": (
        DECODE,
        two_pods(sglang(0.75, num_running_reqs=300, num_decode_prealloc_queue_reqs=300)),
        5,
    ),
    "or for a prefill server": (DECODE, two_pods(sglang(0.5, num_decode_prealloc_queue_reqs=300)), 2),
    "prefill servers report none running": (
        "engine = 'sglang', role = 'prefill', selector = 'MODEL'",
        two_pods(sglang(0.01, num_queue_reqs=30, num_running_reqs=0)),
        4,
    ),
    "a pod has several engines": (
        VLLM,
        {
            f'pod="a-{pod}",engine="{engine}"': vllm(kv)
            for pod in (0, 1)
            for engine, kv in enumerate((0.9, 0.3))
        },
        2,
    ),
    "a replica has several pods": (
        VLLM + ", pods_per_replica = 2",
        {f'pod="a-{pod}"': vllm(kv) for pod, kv in enumerate((0.78, 0.78, 0.3, 0.3))},
        2,
    ),
    "the series are renamed": (
        VLLM + ", prefix = 'ray_vllm_'",
        {f'WorkerId="{worker}"': vllm(0.78, "ray_vllm_") for worker in (0, 1)},
        3,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_what_the_series_of_each_kind_of_server_want(prometheus, exporter, tmp_path, case):
    keys, series, expected = CASES[case]
    shown = check_live(prometheus, exporter, tmp_path, keys, series)
    assert re.search(rf"saturation +believed .*, wants {expected}\n", shown), shown


@pytest.mark.parametrize("role, tokens", [("both", 1_010_000), ("prefill", 1_000_000), ("decode", 10_000)])
def test_the_role_picks_the_tokens(prometheus, exporter, tmp_path, role, tokens):
    counters = {"vllm:prompt_tokens_total": 1_000_000, "vllm:generation_tokens_total": 10_000}
    keys = f"{VLLM}, role = '{role}'"
    shown = check_live(prometheus, exporter, tmp_path, keys, two_pods(vllm(1) | counters))
    # The exporter is read a little after the time that a scrape is given.
    assert (
        tokens / 5
        < float(re.search(r"can serve an estimated (\d+) tokens per second", shown)[1])
        < tokens * 5
    ), shown


def test_a_selector_that_matches_nothing_is_named_with_the_labels_that_there_are(
    prometheus, exporter, tmp_path
):
    keys = """engine = 'sglang', selector = 'role="decode"', prefix = 'unmatched:'"""
    series = {'engine_type="decode",pod="a-0"': {"unmatched:token_usage": 0.5}}
    shown = check_live(prometheus, exporter, tmp_path, keys, series)
    assert 'the selector of unmatched:token_usage{role="decode"} matches nothing' in shown
    assert 'engine_type="decode"' in shown


def test_a_budget_moves_replicas_only_once_they_are_released(prometheus, exporter, daemon):
    targets = "".join(
        f"""
        [[target]]
        name = "{name}"
        max = 20
        budget = "gpus"
        priority = {priority}
        current = "{name}_replicas"
        signal = [{{ name = "load", query = "{name}_load", per_replica = 1, jump = false }}]
        """
        for name, priority in {"batch": 0, "chat": 1}.items()
    )
    exporter.update({"gpus": 10, "batch_replicas": 8, "batch_load": 8, "chat_replicas": 2, "chat_load": 6})
    prometheus.wait_for("chat_load offset 1s")
    daemon.start(
        header(prometheus.url) + '[[budget]]\nname = "gpus"\nmax = 16\nmax_from = "gpus"\n' + targets
    )
    cut = daemon.wait_for_target("default/batch", desired=4, reason="budget")
    assert "the budget gpus has 10, and gives 6 to default/chat for its higher priority" in cut["explanation"]
    waiting = daemon.wait_for_target("default/chat", desired=2, reason="budget")
    assert "until others have released" in waiting["explanation"]

    exporter.update({"batch_replicas": 4, "gpus": "NaN"})
    daemon.wait_for_target("default/chat", desired=6, reason="signal")
    labels = '{target="batch",target_namespace="default",budget="gpus"}'
    gauges = ("cut_replicas", "used_accelerators", "max_accelerators")
    assert [daemon.metric(f"trimtab_budget_{gauge}{labels}") for gauge in gauges] == [4, 4, 10]
