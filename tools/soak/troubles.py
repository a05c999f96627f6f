"""What the cluster soak does to its links and parts."""

import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial

from rig.link import Link, State
from rig.process import Process
from soak.site import Instance, Site


@dataclass
class Trouble:
    name: str
    during: Callable[[], AbstractContextManager[None]]
    # It hits one instance alone, so the other has to go on writing.
    is_confined: bool = False


@contextmanager
def failing(links: list[Link], state: State) -> Iterator[None]:
    for link in links:
        link.make(state)
    yield
    for link in links:
        link.make("sound")


@contextmanager
def paused(process: Callable[[], Process]) -> Iterator[None]:
    process().child.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process().child.send_signal(signal.SIGCONT)


@contextmanager
def down(stop: Callable[[], None], start: Callable[[], None]) -> Iterator[None]:
    stop()
    yield
    start()


@contextmanager
def instance_paused(instance: Instance) -> Iterator[None]:
    instance.is_running = False
    with paused(lambda: instance.daemon.process):
        yield
    instance.daemon.wait_cycles(2)
    instance.is_running = True


@contextmanager
def instance_down(instance: Instance, ending: signal.Signals) -> Iterator[None]:
    instance.is_running = False
    instance.daemon.process.child.send_signal(ending)
    instance.daemon.process.child.wait()
    yield
    instance.start()


@contextmanager
def reloaded(instances: list[Instance]) -> Iterator[None]:
    for each in instances:
        each.daemon.process.child.send_signal(signal.SIGHUP)
    yield


def of_links(site: Site) -> Iterator[Trouble]:
    states: tuple[State, ...] = ("slow", "cut", "silent")
    for state in states:
        for name, link in site.links().items():
            is_confined = " to " in name and state != "slow"
            yield Trouble(f"{name}: {state}", partial(failing, [link], state), is_confined)
    both = [each.to_prometheus for each in site.instances]
    yield Trouble("both to Prometheus: silent", partial(failing, both, "silent"))


def of_servers(site: Site) -> Iterator[Trouble]:
    cluster, prometheus = site.cluster, site.prometheus
    servers: dict[str, tuple[Callable[[], Process], Callable[[], None]]] = {
        "Prometheus": (lambda: prometheus.process, prometheus.start),
        "the API server": (lambda: cluster.api_server, cluster.start_api_server),
        "etcd": (lambda: cluster.etcd, cluster.start_etcd),
        "the controllers": (lambda: cluster.controllers, cluster.start_controllers),
    }
    for name, (process, start) in servers.items():
        yield Trouble(f"{name}: paused", partial(paused, process))
        yield Trouble(f"{name}: killed", partial(down, partial(kill, process), start))
    yield Trouble("Prometheus: wiped", partial(down, prometheus.wipe, prometheus.start))


def kill(process: Callable[[], Process]) -> None:
    process().kill()


def of_instances(site: Site) -> Iterator[Trouble]:
    """The first is never ended, so that its memory can be judged."""
    for each in site.instances:
        yield Trouble(f"{each.name}: paused", partial(instance_paused, each), True)
    for ending in (signal.SIGKILL, signal.SIGTERM):
        yield Trouble(f"second: {ending.name}", partial(instance_down, site.instances[1], ending), True)
    yield Trouble("both: reloaded", partial(reloaded, site.instances), True)


def all_troubles(site: Site) -> list[Trouble]:
    return [*of_links(site), *of_servers(site), *of_instances(site)]
