"""Pieces of configuration, and ways of running the binary once."""

from rig.daemon import BINARY
from rig.process import free_port, run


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


def fault(target, reading="load"):
    return next(each["fault"] for each in target["readings"] if each["name"] == reading)


def trimtab(*arguments):
    return run([BINARY, *arguments])
