"""Pools on a real Prometheus and the real control plane."""

import json
import re

import pytest
from rig.process import wait_for
from rig.provider import API
from settings import header, load_rows, replay, trimtab

VLLM = ("vllm:kv_cache_usage_perc", "vllm:num_requests_waiting", "vllm:num_requests_running")
SGLANG = ("sglang:token_usage", "sglang:num_queue_reqs", "sglang:num_running_reqs")


def pod_series(names, labels, kv, waiting=0, running=20):
    return {f"{name}{{{labels}}}": value for name, value in zip(names, (kv, waiting, running))}


def saturated_pool(prometheus, engine, count):
    return (
        header(prometheus.url)
        + f"""
        [[pool]]
        name = "model"
        saturation = {{ engine = "{engine}", selector = 'model_name="m"', variant_label = "variant" }}
        scale_down.window = "0s"
        variant = [{{ name = "a", max = 20, current = "vector({count})" }}]
    """
    )


@pytest.mark.parametrize(
    "engine, name_sets",
    [
        ("vllm", [VLLM]),
        ("vllm", [("vllm:gpu_cache_usage_perc", *VLLM[1:])]),
        ("vllm", [VLLM, ("vllm:gpu_cache_usage_perc",)]),
        ("sglang", [SGLANG]),
        ("sglang", [tuple(name.replace(":", "_") for name in SGLANG)]),
    ],
)
def test_saturation_under_each_name(prometheus, exporter, tmp_path, engine, name_sets):
    cases = {"stays": [(0.65,), (0.72,)], "grows": [(0.65,), (0.76,)], "queues": [(1, 40, 40), (1, 40, 40)]}
    for case, pods in cases.items():
        for names in name_sets:
            for index, values in enumerate(pods):
                labels = f'model_name="{tmp_path.name}{case}",variant="a",pod="p{index}"'
                exporter.update(pod_series(names, labels, *values))
    prometheus.wait_for(f'count({{model_name="{tmp_path.name}queues"}} offset 1s)')
    for case, expected in {"stays": "kept 2", "grows": "up from 2 to 3", "queues": "up from 2 to 6"}.items():
        (tmp_path / "a.toml").write_text(
            saturated_pool(prometheus, engine, 2).replace('"m"', f'"{tmp_path.name}{case}"')
        )
        result = trimtab("check", "--live", "-c", tmp_path / "a.toml")
        assert (result.returncode, f"default/a: {expected}," in result.stdout) == (0, True), result


def test_the_peak_that_a_deleted_pod_leaves_is_ignored(prometheus, exporter, daemon):
    for pod, kv in {"old": 0.79, "other": 0.69}.items():
        exporter.update(pod_series(VLLM, f'model_name="m",variant="a",pod="{pod}"', kv))
    daemon.start(saturated_pool(prometheus, "vllm", 2))
    daemon.wait_for_target("default/a", desired=3)
    exporter.update(dict.fromkeys(pod_series(VLLM, 'model_name="m",variant="a",pod="old"', 0)))
    exporter.update(pod_series(VLLM, 'model_name="m",variant="a",pod="new"', 0.1))
    daemon.process.wait_for("the fall", lambda: daemon.target("default/a")["desired"] == 2, timeout=40)
    assert prometheus.query('max_over_time(vllm:kv_cache_usage_perc{pod="old"}[1m])')


def chart_hpa(space, name, metric):
    """As llm-d's chart writes it."""
    policy = {
        "stabilizationWindowSeconds": 0,
        "policies": [{"type": "Pods", "value": 10, "periodSeconds": 1}],
    }
    selector = {"matchLabels": {"variant_name": name, "exported_namespace": space.name}}
    external = {
        "metric": {"name": metric, "selector": selector},
        "target": {"type": "AverageValue", "averageValue": "1"},
    }
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
        "maxReplicas": 10,
        "behavior": {"scaleUp": policy, "scaleDown": policy},
        "metrics": [{"type": "External", "external": external}],
    }
    return {"metadata": {"name": name}, "spec": spec}


def serve_model(space, exporter, capacities, open_requests):
    """The ready pods share the requests by their capacity. A unit's cache is full at 40."""

    def text():
        ready = {name: space.read(name=name)["status"].get("readyReplicas", 0) for name in capacities}
        units = sum(ready[name] * capacity for name, capacity in capacities.items())
        each = open_requests[0] / max(units, 1)
        series = {}
        for name, capacity in capacities.items():
            for pod in range(ready[name]):
                labels = f'namespace="{space.name}",model_name="meta-llama/Llama-3.1-8B",pod="{name}-{pod}"'
                series |= pod_series(
                    VLLM, labels, min(each / 40, 1), max(each - 40, 0) * capacity, min(each, 40) * capacity
                )
        return "".join(f"{name} {value}\n" for name, value in series.items())

    exporter.text = text


def test_the_hpas_of_llm_d_scale_two_variants(space, daemon, provider, own_exporter, own_prometheus, kubelet):
    space.prometheus = own_prometheus
    capacities = {"llama-l40s-decode": 1, "llama-h100-decode": 3}
    for name in capacities:
        space.create(name=name)
    open_requests = [100]
    serve_model(space, own_exporter, capacities, open_requests)
    daemon.start(space.example("vllm.toml", provider.port_settings()))
    provider.register()
    for name, metric in zip(capacities, ("inferno_desired_replicas", "wva_desired_replicas")):
        space.send("POST", space.path("HorizontalPodAutoscaler"), chart_hpa(space, name, metric))
    daemon.wait_for_target(f"{space.name}/llama", desired=4, breaker="closed")

    open_requests[0] = 470
    space.wait_for(daemon, 8, name="llama-l40s-decode")
    space.wait_for(daemon, 3, name="llama-h100-decode")
    labels = f'accelerator_type="H100",namespace="{space.name}",variant_name="llama-h100-decode"'
    generations = [space.generation(name=name) for name in capacities]
    for _ in range(8):
        daemon.wait_cycles(1)
        gauges = ("desired_replicas", "current_replicas", "desired_ratio")
        assert [
            daemon.metric(f"{prefix}_{gauge}{{{labels}}}")
            for prefix in ("inferno", "wva")
            for gauge in gauges
        ] == [3, 3, 1] * 2
    assert [space.generation(name=name) for name in capacities] == generations
    scalings = f'wva_replica_scaling_total{{{labels.partition(",")[2]},direction="up",reason="decision"}}'
    assert daemon.metric(scalings) >= 1
    assert daemon.metric(space.series("pool_cost", "llama")) == 8 * 2 + 3 * 7
    both = space.cluster.get(f"{API}/namespaces/{space.name}/wva_desired_replicas")
    assert (both.status, "variant_name=NAME" in both.text) == (400, True)


def start_two_variants(space, daemon, exporter, cheap, dear, more=""):
    for name, replicas in {"cheap": cheap, "dear": dear}.items():
        space.create(name=name, replicas=0)
        space.kubectl("set", "image", f"deployment/{name}", f"main={name}")
        space.kubectl("scale", f"deployment/{name}", f"--replicas={replicas}")
    wait_for("ready pods", lambda: ready_capacity(space) == cheap + 2 * dear)
    exporter["load"] = 100 * (cheap + 2 * dear)
    space.prometheus.wait_for("load offset 1s")
    daemon.start(
        space.header()
        + f"""
        [defaults]
        namespace = "{space.name}"
        min = 0
        max = 20
        write = true
        [[pool]]
        name = "model"
        scale_down.window = "0s"
        {more}
        signal = [{{ name = "load", query = "sum(load)", per_replica = 100, jump = false }}]
        variant = [
          {{ workload = "Deployment/cheap" }},
          {{ workload = "Deployment/dear", cost = 3, capacity = 2 }},
        ]
    """
    )
    daemon.wait_for_target(f"{space.name}/model", breaker="closed")


def ready_capacity(space):
    cheap, dear = space.read(name="")["items"]
    return sum(
        size * min(each["status"].get("readyReplicas", 0), each["spec"]["replicas"])
        for size, each in ((1, cheap), (2, dear))
    )


def test_the_dear_variant_stands_in_while_the_cheap_one_is_pending(space, daemon, exporter, kubelet):
    kubelet.stuck = {"cheap"}
    start_two_variants(space, daemon, exporter, 0, 0, 'pending_timeout = "2s"')
    exporter["load"] = 600
    space.wait_for(daemon, 3, name="dear", reason="standing_in")
    wait_for("the load to be carried", lambda: ready_capacity(space) == 6)
    assert (space.replicas(name="cheap"), daemon.metric(space.series("unobtainable_replicas", "cheap"))) == (
        6,
        6,
    )
    explained = trimtab("explain", f"{space.name}/model", f"--url=http://127.0.0.1:{daemon.port}").stdout
    assert re.search(r"/cheap +1 +1 +6 +0 +6 +6 unobtainable", explained), explained
    kubelet.stuck = set()
    space.wait_for(daemon, 0, name="dear")
    assert (space.replicas(name="cheap"), ready_capacity(space)) == (6, 6)


FORBIDDEN = (403, json.dumps({"message": "not this one"}), {})


def test_refused_writes_take_no_capacity_away_and_spend_no_budget(space, relay, daemon, exporter, kubelet):
    refused = {"cheap"}
    relay.intercept = (
        lambda method, path: FORBIDDEN if method == "PATCH" and path.split("/")[-2] in refused else None
    )
    start_two_variants(space, daemon, exporter, 0, 3, 'scale_up = { replicas = 4, period = "1h" }')
    errors = space.series("write_errors_total", "cheap", reason="forbidden")
    daemon.wait_for_increase(errors, 4)
    assert (relay.paths("PATCH", "/dear/"), ready_capacity(space)) == ([], 6)

    refused.add("dear")
    exporter["load"] = 2000
    daemon.wait_for_increase(space.series("write_errors_total", "dear", reason="forbidden"), 2)
    refused.remove("dear")
    space.wait_for(daemon, 5, name="dear")
    wait_for("the load to be carried", lambda: ready_capacity(space) == 10)

    def swapped():
        assert ready_capacity(space) >= 10
        return (space.replicas(name="cheap"), space.replicas(name="dear")) == (10, 0)

    refused.clear()
    daemon.process.wait_for("the swap", swapped)


def test_prefill_stays_in_proportion_to_decode(space, daemon, exporter):
    roles = [{"name": role, "replicas": 1} for role in ("prefill", "decode")]
    space.create("RoleBasedGroup", "qwen", spec={"roles": roles})
    space.patch(
        "RoleBasedGroup",
        "qwen",
        {"status": {"roleStatuses": [role | {"readyReplicas": 1} for role in roles]}},
    )
    for role, values in {"prefill": (0.1,), "decode": (1, 120, 40)}.items():
        space.create(
            "RoleBasedGroupScalingAdapter",
            f"qwen-{role}",
            1,
            {"scaleTargetRef": {"name": "qwen", "role": role}},
        )
        exporter.update(
            pod_series(SGLANG, f'namespace="{space.name}",engine_type="{role}",pod="{role}"', *values)
        )
    daemon.start(space.example("sglang.toml"))
    space.wait_for(daemon, 6, "RoleBasedGroupScalingAdapter", "qwen-decode")
    daemon.wait_for_target(f"{space.name}/prefill", current=3, desired=3, reason="at_least")
    space.wait_for(daemon, 3, "RoleBasedGroupScalingAdapter", "qwen-prefill", reason="at_least")
    manifests = trimtab("manifests", "-c", daemon.config, "--for", "hpa").stdout
    assert re.findall(r'target: "(.*)"', manifests) == ["qwen-decode", "qwen-prefill"]


POOL = """
    [[pool]]
    name = "model"
    signal = [{ name = "load", query = "sum(load)", per_replica = 100 }]
    variant = [
      { name = "small", min = 0, max = 4, cost = 2, current = "vector(4)" },
      { name = "<i>large", min = 0, max = 9, cost = 7, capacity = 2.5, current = "vector(1)" },
    ]
"""


def test_a_replay_gives_the_cost(tmp_path, browser):
    rows = load_rows([400] * 240 + [900] * 240)
    result = replay(tmp_path, POOL, rows, "--format=json", "--report", tmp_path / "report.html")
    pool = json.loads(result.stdout)["pools"][0]
    assert pool["policy"]["cost"] == pytest.approx(4 * 2 * 2 + 2 * 7)
    assert [each["cost"] for each in pool["variants"].values()] == pytest.approx([16, 14])
    assert pool["policy"]["unserved_share"] == pytest.approx(5 * 4 / (13 * 240))
    assert re.search(r"policy +10.00 +0.64% +1 +30.00", replay(tmp_path, POOL, rows).stdout)
    assert replay(tmp_path, POOL, rows, "--format=csv", "--target=small").stdout.endswith(
        "default/small,4,4,closed,signal\n"
    )
    browser.get(f"file://{tmp_path}/report.html")
    browser.wait_for_text("figure", "replicas of <i>large")
    assert browser.errors() == []


def test_a_pool_on_the_page_and_from_prometheus(prometheus, exporter, daemon, browser):
    exporter["load"] = 640
    prometheus.wait_for("load offset 4s")
    daemon.start(header(prometheus.url) + POOL)
    daemon.wait_for_target("default/model", desired=6.5, breaker="closed")
    browser.get(f"http://127.0.0.1:{daemon.port}/")
    browser.find_element("link text", "default/model").click()
    browser.wait_for_text(".variants tr", "default/<i>large\t7\t2.5\t1\t1\t1")
    browser.wait_for_text(".legend", "Units of capacity")
    assert browser.errors() == []
    replayed = trimtab("replay", "-c", daemon.config, "--from=now-2s", "--format=json")
    pool = json.loads(replayed.stdout)["pools"][0]
    assert pool["actual"]["cost"] == pool["policy"]["cost"] > 0
