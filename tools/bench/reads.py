"""What a read of the external metrics API costs, and how long it takes in a busy daemon."""

import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bench import load
from rig import pki, web
from rig.cluster import Cluster
from rig.daemon import Daemon
from rig.process import environment, output
from rig.provider import API, Provider

READS = 20_000
PAUSE = 0.001
# As the API server passes on a request of the HPA controller.
CALLER = {
    "X-Remote-User": "system:serviceaccount:kube-system:horizontal-pod-autoscaler",
    "X-Remote-Group": "system:authenticated",
    "Accept": "application/vnd.kubernetes.protobuf, */*",
    "User-Agent": "kube-controller-manager",
}


def path_of(index: int, size: int) -> str:
    namespace, name = load.identity(index * 7919 % size)
    return f"{API}/namespaces/{namespace}/trimtab_desired_replicas?labelSelector=target%3D{name}"


def read(provider: Provider, size: int, count: int, pause: float = 0) -> list[float]:
    """The seconds that each took, on one connection."""
    tls = pki.client_context(provider.authority, provider.cluster.proxy)
    seconds = []
    with closing(web.Connection(provider.port, tls)) as connection:
        for index in range(count):
            start = time.perf_counter()
            reply = connection.request(path_of(index, size), CALLER)
            seconds.append(time.perf_counter() - start)
            assert reply.status == 200, reply.text
            if pause:
                time.sleep(pause)
    return seconds


def answers(provider: Provider) -> bool:
    tls = pki.client_context(provider.authority, provider.cluster.proxy)
    return web.get(provider.port, API, tls, CALLER).status == 200


def read_side_by_side(provider: Provider, size: int, count: int) -> None:
    """On as many connections as the HPA controller has workers."""
    proxy = provider.cluster.proxy
    command: list[str | Path] = [
        "curl",
        "-sS",
        "--fail",
        "--fail-early",
        "--parallel",
        "--parallel-max",
        "5",
        "--config",
        "-",
    ]
    command += ["--cacert", provider.authority.cert, "--cert", proxy.cert, "--key", proxy.key]
    options = [f'header = "{name}: {value}"' for name, value in CALLER.items()]
    options += [f'url = "https://127.0.0.1:{provider.port}{path_of(index, size)}"' for index in range(count)]
    assert output(command, "\n".join(options)).count('"value"') == count


def print_cpu(daemon: Daemon, provider: Provider, size: int) -> None:
    """Without the main thread's, which is the cycles'."""
    process = daemon.process
    microseconds = []
    readers: list[Callable[[Provider, int, int], object]] = [read_side_by_side, read]
    for reader in readers:
        start = process.cpu_seconds() - process.main_thread_seconds()
        reader(provider, size, READS)
        microseconds.append((process.cpu_seconds() - process.main_thread_seconds() - start) / READS * 1e6)
    print(
        "{:,} targets: {:.0f} µs of CPU a read on five connections, {:.0f} µs on one".format(
            size, *microseconds
        ),
        flush=True,
    )


def print_latency(daemon: Daemon, provider: Provider, size: int) -> None:
    url = f"http://127.0.0.1:{daemon.port}/metrics?[1-600]"
    with subprocess.Popen(
        ["curl", "-s", "--rate", "1/s", url], stdout=subprocess.DEVNULL, env=environment()
    ) as scraper:
        seconds = read(provider, size, READS, PAUSE)
        assert scraper.poll() is None, "the scraper has ended"
        scraper.terminate()
    centiles = statistics.quantiles(seconds, n=100)
    print(
        f"  with a cycle and a scrape each second: p50 {centiles[49] * 1000:.2f} ms,"
        f" p99 {centiles[98] * 1000:.2f} ms, longest {max(seconds) * 1000:.1f} ms"
    )


def measure(folder: Path, provider: Provider, size: int) -> None:
    with load.scraped(folder, size, 5) as prometheus:
        for interval, report in [(5, print_cpu), *([(1, print_latency)] if size == 10_000 else [])]:
            settings = provider.settings() + load.settings(prometheus, interval)
            with Daemon(folder).running(settings) as daemon:
                daemon.process.wait_for("the front proxy", lambda: answers(provider))
                read(provider, size, 100)
                report(daemon, provider, size)


def run(folder: Path) -> None:
    with Cluster(folder / "cluster").running() as cluster:
        provider = Provider(cluster, folder)
        for size in (100, 10_000, 100_000):
            measure(folder / str(size), provider, size)
