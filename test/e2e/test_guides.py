"""Follows the first page and the guides from their own text, on a real control plane and Prometheus.

A `yaml` block whose first line names a file is saved, and an `sh` block is run by bash. If a `text` block
follows that, it is run again until it prints that text. With no nodes and no registry, the image is neither
built nor pushed, and one daemon is run by hand for the chart's pods, on their ConfigMap and service account.
`kubectl exec` and `kubectl port-forward` go to that daemon.
"""

import json
import re
import shutil
import time

import pytest
from rig.cluster import Cluster
from rig.daemon import BINARY
from rig.kubelet import Kubelet
from rig.process import ROOT, output, run, wait_for
from rig.prometheus import Prometheus
from settings import trimtab
from space import definition_of, workload

FIRST_PAGE = "getting-started.md"
PROMETHEUS_IN_THE_MANUAL = "http://prometheus-operated.monitoring:9090"
IN_THE_POD = "kubectl exec --namespace trimtab deploy/trimtab -- trimtab "
MINUTE, HOUR, DAY = 60, 3600, 86400
SCRAPE_INTERVAL = 15


def sections_of(page):
    """The blocks under each heading, as pairs of a language and a text."""
    parts = re.split(r"^## (.*)\n", (ROOT / "docs" / page).read_text(), flags=re.M)
    return {
        heading: re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M)
        for heading, text in zip(["", *parts[1::2]], parts[::2])
    }


def comparable(text):
    """Without the times, the ages and the widths of columns."""
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", text)
    rows = [line.split() for line in text.strip().splitlines()]
    return [row[:-1] for row in rows] if rows and rows[0][-1] == "AGE" else rows


def gauge(value):
    return lambda _seconds: value


def counter(rate):
    return lambda seconds: rate * (seconds + 30 * DAY)


def requests_to_checkout(total, pods):
    """The series of `pods` pods, with all of the requests on one counter."""
    scraped = {f'up{{job="checkout",instance="{pod}"}}': gauge(1) for pod in range(pods)}
    return scraped | {'http_requests_total{job="checkout"}': total}


class Reader:
    """Someone at the top of a checkout, who is the cluster's administrator."""

    def __init__(self, cluster, daemon, prometheus):
        self.cluster, self.daemon, self.prometheus = cluster, daemon, prometheus
        self.checkout = daemon.folder / "checkout"
        (self.checkout / "build").mkdir(parents=True)
        (self.checkout / "build/trimtab").symlink_to(BINARY)
        (self.checkout / "deploy").symlink_to(ROOT / "deploy")
        self.kubeconfig = shutil.copy(cluster.kubeconfig, daemon.folder / "reader.kubeconfig")
        self.daemon.config = daemon.folder / "config"
        self.daemon.config.mkdir()
        self.printed = {}

    def record(self, series, past=HOUR):
        """Replaces all that Prometheus has. Each series is a function of the seconds from now.

        The next hour is stored too, so a rate is exact however busy the machine is."""
        now = int(time.time())
        times = range(-past, HOUR, SCRAPE_INTERVAL)
        lines = [f"{name} {value(at)} {now + at}\n" for name, value in series.items() for at in times]
        folder = self.prometheus.folder
        (folder / "samples").write_text("".join(lines) + "# EOF\n")
        blocks = ["promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=1000h"]
        output([*blocks, folder / "samples", folder / "next"])
        self.prometheus.wipe()
        (folder / "next").rename(folder / "data")
        self.prometheus.start()

    def deploy(self, namespace, name, replicas):
        """Gives the names of its pods, once they are ready. Any later ones stay Pending."""
        self.cluster.send("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        manifest = workload("Deployment", name, replicas, namespace=namespace)
        manifest["spec"]["template"]["spec"]["containers"][0]["resources"] = {"requests": {"cpu": "500m"}}
        self.cluster.kubectl("create", "-f", "-", stdin=json.dumps(manifest))
        return self.start_pods(namespace, name, replicas)

    def start_pods(self, namespace, name, replicas):
        """As if they had been ready for a day, so that none counts as still starting."""
        path = f"/api/v1/namespaces/{namespace}/pods"
        wait_for(f"the pods of {name}", lambda: len(self.cluster.get(path).json()["items"]) == replicas)
        pods = [pod["metadata"]["name"] for pod in self.cluster.get(path).json()["items"]]
        since = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - DAY))
        ready = {"type": "Ready", "status": "True", "lastTransitionTime": since}
        for pod in pods:
            self.cluster.send(
                "PATCH", f"{path}/{pod}/status", {"status": {"phase": "Running", "conditions": [ready]}}
            )
        wait_for(
            f"{name} to be ready",
            lambda: self.cluster.deployment(namespace, name)["status"].get("readyReplicas") == replicas,
        )
        return pods

    def act_as_the_kubelet(self):
        """Passes the ConfigMap on, with addresses on loopback, and starts the daemon unless it runs."""
        files = self.cluster.get("/api/v1/namespaces/trimtab/configmaps/trimtab").json()["data"]
        for name, (theirs, ours) in {
            "chart.toml": ('":9789"', f'"127.0.0.1:{self.daemon.port}"'),
            "trimtab.toml": (PROMETHEUS_IN_THE_MANUAL, self.prometheus.url),
        }.items():
            assert theirs in files[name]
            (self.daemon.folder / name).write_text(files[name].replace(theirs, ours))
            (self.daemon.folder / name).rename(self.daemon.config / name)
        if hasattr(self.daemon, "process"):
            return
        self.cluster.wait_for_definitions()
        token = self.cluster.kubectl("create", "token", self.pod()["serviceAccountName"], "-n", "trimtab")
        kubeconfig = self.cluster.write_kubeconfig(self.daemon.folder / "pod.kubeconfig", {"token": token})
        (self.daemon.config / "credentials.toml").write_text(f'kubernetes.kubeconfig = "{kubeconfig}"')
        self.daemon.start()
        self.start_pods("trimtab", "trimtab", 2)

    def pod(self):
        return self.cluster.deployment("trimtab", "trimtab")["spec"]["template"]["spec"]

    def shell(self, script):
        script = re.sub(f"{IN_THE_POD}(.*)", rf"trimtab \1 --url=http://127.0.0.1:{self.daemon.port}", script)
        own = [f"KUBECONFIG={self.kubeconfig}", f"KUBECACHEDIR={self.cluster.folder}/cache"]
        script = f'PATH="$PWD/build:$PATH"\n{script}'
        return run(["env", f"--chdir={self.checkout}", *own, "bash", "-euc", script])

    def do(self, script):
        if forwarded := re.fullmatch(r"kubectl port-forward --namespace (\S+) service/(\S+) (\d+)\n", script):
            namespace, name, port = forwarded.groups()
            service = self.cluster.get(f"/api/v1/namespaces/{namespace}/services/{name}").json()
            assert [each["port"] for each in service["spec"]["ports"]] == [int(port)]
            return self.daemon.get("/").text
        result = self.shell(script)
        assert result.returncode == 0, script + result.stdout + result.stderr
        if script.startswith("helm "):
            self.act_as_the_kubelet()
        return result.stdout

    def wait_to_see(self, script, expected):
        results = []

        def is_shown():
            results.append(self.shell(script))
            if comparable(results[-1].stdout) == comparable(expected):
                return True
            time.sleep(1)  # Starting kubectl is dear.

        try:
            self.daemon.process.wait_for(f"{script}to print\n{expected}", is_shown, timeout=180)
        except AssertionError as error:
            raise AssertionError(f"it printed\n{results[-1].stdout}{results[-1].stderr}\n{error}") from None
        return results[-1].stdout

    def follow(self, page, *headings):
        """Those sections, or the whole page. What each has printed is kept by its heading."""
        sections = sections_of(page)
        for heading in headings or sections:
            blocks = sections[heading]
            self.printed[heading] = []
            for (language, text), (next_language, next_text) in zip(blocks, [*blocks[1:], ("", "")]):
                assert language in ("yaml", "sh", "text"), text
                if language == "yaml":
                    (self.checkout / re.match(r"# (\S+\.yaml)\n", text)[1]).write_text(text)
                elif language == "sh" and next_language == "text":
                    self.printed[heading].append(self.wait_to_see(text, next_text))
                elif language == "sh":
                    self.printed[heading].append(self.do(text))

    def install(self):
        self.follow(FIRST_PAGE, "2. Install the chart")


@pytest.fixture(scope="module")
def cluster(kubernetes_programs, tmp_path_factory):
    """Not the shared one, which already has the definition and a namespace `trimtab`."""
    with Cluster(tmp_path_factory.mktemp("cluster")).running() as cluster:
        yield cluster


@pytest.fixture
def reader(cluster, daemon, tmp_path):
    prometheus = Prometheus(tmp_path / "prometheus", {})
    yield Reader(cluster, daemon, prometheus)
    prometheus.kill()
    if hasattr(daemon, "process"):
        # While it still has the right to give up the Lease.
        daemon.process.child.terminate()
        assert daemon.process.child.wait(timeout=60) == 0, daemon.process.log()
        cluster.kubectl("delete", "autoscalers", "--all", "--all-namespaces")
    cluster.helm("uninstall", "trimtab", "--namespace=trimtab", "--ignore-not-found")
    cluster.kubectl("delete", "deployments", "--all", "--all-namespaces")
    wait_for("the pods to go", lambda: cluster.get("/api/v1/pods").json()["items"] == [], timeout=180)


def test_the_first_page_ends_in_a_scaled_deployment(reader, cluster, request):
    request.addfinalizer(Kubelet(cluster, "trimtab-tutorial").stop)
    sections = sections_of(FIRST_PAGE)
    build, install, *steps, clean_up = (heading for heading, blocks in sections.items() if blocks)
    reader.follow(FIRST_PAGE, install, *steps)
    assert "STATUS: deployed" in reader.printed[install][0]
    assert cluster.replicas("trimtab-tutorial", "web") == 8
    described = reader.do("kubectl describe autoscaler web --namespace trimtab-tutorial")
    assert re.search(r"Message: .*NaN.*\n(.*\n){1,4} +Type: +DataHealthy", described), described
    assert "forbidden" not in reader.daemon.process.log()

    # test_image.py builds the image. Here, what is pushed has to be that, and what the pods would pull.
    archive = re.search(r"deploy/image.sh build/trimtab (\S+)", (ROOT / "dev").read_text())[1]
    push = f"skopeo copy oci-archive:{archive} docker://{reader.pod()['containers'][0]['image']}"
    assert sections[build] == [("sh", f"./dev image\n{push}\n")]

    reader.follow(FIRST_PAGE, clean_up)
    reader.daemon.process.wait_for("the target to go", lambda: reader.daemon.targets() == {})


def test_a_web_service_and_an_incident(reader, cluster):
    reader.deploy("shop", "checkout", 4)
    reader.record(requests_to_checkout(counter(790), pods=8))
    reader.install()
    reader.follow("guides/web-service.md")
    assert cluster.replicas("shop", "checkout") == 8

    def target():
        return reader.daemon.target("shop/checkout")

    page = "guides/incident.md"
    *until_the_freeze, hand_back = sections_of(page)
    reader.follow(page, *until_the_freeze)
    status, html = reader.printed["See what Trimtab is doing"]
    assert re.search(r"checkout .* 8 ", status) and "checkout" in html
    assert "790" in reader.printed["Find out why"][0]
    reader.daemon.process.wait_for("the freeze", lambda: target()["frozen_until"])
    reader.follow(page, hand_back)
    reader.daemon.process.wait_for("the thaw", lambda: not target()["frozen_until"])
    reader.daemon.wait_for_target("shop/checkout", current=40, recommended=8, reason="scale_down_window")


def test_cpu(reader, cluster):
    usage = 'container_cpu_usage_seconds_total{{namespace="shop",pod="{}",container="main"}}'
    reader.record({usage.format(pod): counter(0.45) for pod in reader.deploy("shop", "search", 4)})
    reader.install()
    reader.follow("guides/cpu.md")
    assert cluster.replicas("shop", "search") == 6


def test_a_queue(reader, cluster):
    reader.deploy("jobs", "mailer", 10)
    reader.record(
        {
            'rabbitmq_queue_messages{queue="mail"}': gauge(5400),
            'rabbitmq_queue_messages_acked_total{queue="mail"}': counter(100),
        }
    )
    reader.install()
    reader.follow("guides/queue.md")
    assert cluster.replicas("jobs", "mailer") == 15


def test_scaling_to_zero_and_back(reader, cluster):
    page, backlog = "guides/scale-to-zero.md", 'rabbitmq_queue_messages{queue="reports"}'
    reader.deploy("jobs", "reports", 2)
    reader.record({backlog: gauge(0)})
    reader.install()
    reader.follow(page, "Write the Autoscaler")

    # No time before a Deployment's creation counts as idle. So the ten minutes pass in a rule test,
    # and the daemon gets the same Autoscaler without its waits.
    (reader.checkout / "idle_test.toml").write_text(
        """
        config = "reports.yaml"
        [[case]]
        name = "ten idle minutes"
        start = 2
        series.backlog = "0"
        expect = [{ at = "9m30s", desired = 1 }, { at = "10m30s", desired = 0 }]
        """
    )
    assert trimtab("test", reader.checkout / "idle_test.toml").stdout.endswith("\n1 passed, 0 failed\n")
    saved = reader.checkout / "reports.yaml"
    saved.write_text(saved.read_text().replace("idleAfter: 10m", "idleAfter: 0s\n  scaleDown: {window: 0s}"))
    reader.follow(page, "Apply it")
    assert cluster.replicas("jobs", "reports") == 0
    reader.record({backlog: lambda seconds: 50 if seconds >= 0 else 0})
    reader.follow(page, "Wake it")
    assert cluster.replicas("jobs", "reports") == 3


def test_a_forecast(reader, cluster):
    def requests(seconds):
        """400 a second, and 1,200 for an hour a day. That hour begins in nine minutes."""
        days, since_the_burst = divmod(seconds - 9 * MINUTE + 30 * DAY, DAY)
        return counter(400)(seconds) + 800 * (days * HOUR + min(since_the_burst, HOUR))

    reader.deploy("shop", "checkout", 4)
    reader.record(requests_to_checkout(requests, pods=4), past=8 * DAY)
    reader.install()
    reader.follow("guides/forecast.md")
    promised = int(re.search(r"at least (\d+) replicas", (ROOT / "docs/guides/forecast.md").read_text())[1])
    wait_for("the replicas", lambda: promised <= cluster.replicas("shop", "checkout") <= 1.5 * promised)


def test_an_llm(reader, cluster):
    metrics = {
        "kv_cache_usage_perc": gauge(0.9),
        "num_requests_waiting": gauge(0),
        "num_requests_running": gauge(100),
        "prompt_tokens_total": counter(7000),
        "generation_tokens_total": counter(1300),
        "request_success_total": counter(6),
    }
    model = 'namespace="llm",model_name="meta-llama/Llama-3.1-8B"'
    pods = reader.deploy("llm", "llama", 2)
    reader.record(
        {f'vllm:{name}{{{model},pod="{pod}"}}': value for name, value in metrics.items() for pod in pods}
    )
    reader.install()
    reader.follow("guides/llm.md")
    assert cluster.replicas("llm", "llama") == 3
    assert "tokens per second" in reader.printed["Apply it"][-1]


def test_an_imported_scaled_object_is_a_shadow_that_agrees(reader, cluster):
    """KEDA does not run, so test_moving.py has the cut-over and the way back, under a real HPA."""
    definition = definition_of("ScaledObject", "keda.sh/v1alpha1", "scaledobjects")
    cluster.kubectl("apply", "-f", "-", stdin=json.dumps(definition))
    cluster.wait_for_definitions()
    reader.deploy("shop", "checkout", 8)
    reader.record(requests_to_checkout(counter(790), pods=8))
    reader.install()
    reader.follow("from-keda.md", "")
    reader.do("kubectl config set-context --current --namespace=shop\nkubectl apply -f original.yaml")
    reader.follow("from-keda.md", "Import", "Compare")
    assert json.loads(reader.printed["Compare"][-1])


@pytest.mark.unsanitized
def test_no_guide_is_left_out():
    followed = set(re.findall(r'"guides/([\w-]+\.md)"', (ROOT / "test/e2e/test_guides.py").read_text()))
    assert followed == {page.name for page in (ROOT / "docs/guides").glob("*.md")}
