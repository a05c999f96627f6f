"""Pieces of configuration, and ways of running the binary once."""

from rig.daemon import BINARY
from rig.process import free_port, run
from scripted import vector


def header(url, interval="500ms", more=""):
    return f'interval = "{interval}"\nprometheus.url = "{url}"\n{more}\n'


def dead_url():
    return f"http://127.0.0.1:{free_port()}"


def rule(identity, current, load, window, more):
    return f"""
        [[target]]
        {identity}
        max = 20
        current = '{current}'
        scale_down.window = "{window}"
        {more}
        [[target.signal]]
        name = "load"
        query = '{load}'
        per_replica = 100
    """


def target(name, current="max(replicas)", load="sum(load)", window="0s", more=""):
    return rule(f'name = "{name}"', current, load, window, more)


def fleet(current="replicas", load="load", window="0s", more=""):
    return rule('each = { name = "deployment", namespace = "namespace" }', current, load, window, more)


def member(name, namespace="shop"):
    return f'{{namespace="{namespace}",deployment="{name}"}}'


def scripted_fleet(size, value, prefix="w"):
    """A reply with a series for each target of `fleet`."""
    return vector(
        *(({"namespace": "shop", "deployment": f"{prefix}{index}"}, value) for index in range(size))
    )


def fault(target, reading="load"):
    return next(each["fault"] for each in target["readings"] if each["name"] == reading)


def follow_load_and_hold_on_bad_data(daemon, exporter, bad="NaN"):
    """The main job, for a daemon that has `target("web")`."""
    exporter.update({"replicas": 4, "load": 400})
    daemon.wait_for_target("default/web", current=4, desired=4, breaker="closed")
    exporter["load"] = 900
    daemon.wait_for_target("default/web", desired=9, breaker="closed")
    exporter.update({"replicas": 9, "load": bad})
    daemon.wait_for_target("default/web", current=9, desired=9, breaker="open")
    exporter["load"] = 300
    daemon.wait_for_target("default/web", desired=3, breaker="closed")


def trimtab(*arguments):
    return run([BINARY, *arguments])


def replay(folder, targets, rows, *flags):
    """Over a CSV file with these rows."""
    (folder / "replay.toml").write_text(header(dead_url(), interval="15s") + targets)
    (folder / "data.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return trimtab("replay", "--config", folder / "replay.toml", "--csv", folder / "data.csv", *flags)


def load_rows(values):
    """One for each cycle of 15 s, from 1970."""
    return [("time", "load"), *((index * 15, value) for index, value in enumerate(values))]
