"""A product team: one namespace, and a user who has only the role `edit` in it."""

import json

from rig.process import ROOT, output, run, wait_for

OBJECTS = "/apis/trimtab.dev/v1alpha1/namespaces/{}/autoscalers"


def install_definition(cluster):
    """With the roles, as the chart has them."""
    chart = ["helm", "template", ROOT / "deploy/helm/trimtab", "--set=autoscalers.enabled=true"]
    cluster.kubectl("apply", "-f", "-", stdin=output([*chart, "--show-only=templates/autoscalers.yaml"]))
    cluster.wait_for_definitions()
    wait_for(
        "the role edit to have them",
        lambda: cluster.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/edit").text.count("trimtab.dev")
        == 2,
    )


def signal(query="sum(load)", **more):
    return {"name": "load", "query": query, "perReplica": 100, "jump": False} | more


def autoscaler(name="web", query="sum(load)", workload=None, **spec):
    usual = {
        "scaleTargetRef": {"name": workload or name},
        "maxReplicas": 50,
        "scaleDown": {"window": "0s"},
        "signals": [signal(query)],
    }
    return {
        "apiVersion": "trimtab.dev/v1alpha1",
        "kind": "Autoscaler",
        "metadata": {"name": name},
        "spec": usual | spec,
    }


class Team:
    def __init__(self, space, folder):
        self.space = space
        space.kubectl("create", "serviceaccount", "developer")
        space.kubectl(
            "create",
            "rolebinding",
            "developer",
            "--clusterrole=edit",
            f"--serviceaccount={space.name}:developer",
        )
        token = space.kubectl("create", "token", "developer").strip()
        self.kubeconfig = space.cluster.write_kubeconfig(
            folder / f"{space.name}.kubeconfig", {"token": token}
        )
        wait_for("the user's rights", lambda: self.try_kubectl("get", "autoscalers").returncode == 0)

    def settings(self, more="", interval="500ms"):
        """For a daemon that serves this namespace alone."""
        return self.space.header(interval, f'autoscalers.namespaces = ["{self.space.name}"]\n{more}')

    def try_kubectl(self, *arguments, stdin=""):
        own = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.kubeconfig.parent}/cache"]
        return run(["kubectl", *own, f"--namespace={self.space.name}", *arguments], stdin)

    def kubectl(self, *arguments, stdin=""):
        result = self.try_kubectl(*arguments, stdin=stdin)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def apply(self, *arguments, **spec):
        self.kubectl("apply", "-f", "-", stdin=json.dumps(autoscaler(*arguments, **spec)))

    def set_mode(self, mode, name="web"):
        self.kubectl("patch", "autoscaler", name, "--type=merge", "-p", json.dumps({"spec": {"mode": mode}}))

    def read(self, name="web"):
        return self.space.send("GET", f"{OBJECTS.format(self.space.name)}/{name}")

    def wait_for_status(self, daemon, name="web", **expected):
        """Until it is about the present spec, and has these members. A condition is given by its reason."""

        def matching():
            found = self.read(name)
            status = found.get("status", {})
            conditions = {each["type"]: each for each in status.get("conditions", [])}
            reasons = {kind: each["reason"] for kind, each in conditions.items()}
            is_fresh = status.get("observedGeneration") == found["metadata"]["generation"]
            return (
                status | conditions if is_fresh and expected.items() <= (status | reasons).items() else None
            )

        return daemon.process.wait_for(f"the status of {name} to have {expected}", matching)
