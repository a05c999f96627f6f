"""A namespace with workloads in it, and a daemon that has just the rights of the example."""

import json

from rig.process import ROOT, wait_for
from settings import header

KINDS = {
    "Deployment": ("apps/v1", "deployments"),
    "StatefulSet": ("apps/v1", "statefulsets"),
    "Pod": ("v1", "pods"),
    "HorizontalPodAutoscaler": ("autoscaling/v2", "horizontalpodautoscalers"),
    "LeaderWorkerSet": ("leaderworkerset.x-k8s.io/v1", "leaderworkersets"),
    "Rollout": ("argoproj.io/v1alpha1", "rollouts"),
    "RoleBasedGroup": ("workloads.x-k8s.io/v1alpha2", "rolebasedgroups"),
    "RoleBasedGroupScalingAdapter": ("workloads.x-k8s.io/v1alpha2", "rolebasedgroupscalingadapters"),
    "WorkerDeployment": ("temporal.io/v1alpha1", "workerdeployments"),
    "TemporalWorkerDeployment": ("temporal.io/v1alpha1", "temporalworkerdeployments"),
    "Widget": ("example.com/v1beta1", "widgets"),
}
# The kinds that the control plane lacks, with the field that each one's /scale stands for.
CUSTOM = {
    "LeaderWorkerSet": ".spec.replicas",
    "Rollout": ".spec.replicas",
    "RoleBasedGroup": None,
    "RoleBasedGroupScalingAdapter": ".spec.replicas",
    "WorkerDeployment": None,
    "TemporalWorkerDeployment": None,
    "Widget": ".spec.pool.size",
}


def definition(kind, count_field):
    return definition_of(kind, *KINDS[kind], count_field)


def definition_of(kind, api_version, plural, count_field=None):
    group, version = api_version.split("/")
    scale = {"scale": {"specReplicasPath": count_field, "statusReplicasPath": ".status.replicas"}}
    served = {
        "name": version,
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}},
        "subresources": {"status": {}} | (scale if count_field else {}),
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{group}",
            "annotations": {"api-approved.kubernetes.io": "unapproved"},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [served],
        },
    }


def prepare(cluster):
    """Gives the token of Trimtab's service account."""
    cluster.kubectl("apply", "-f", ROOT / "examples/kubernetes/rbac.yaml")
    cluster.kubectl(
        "apply", "-f", "-", stdin="\n".join(json.dumps(definition(*each)) for each in CUSTOM.items())
    )
    cluster.wait_for_definitions()
    return cluster.kubectl("create", "token", "trimtab", "--namespace=trimtab", "--duration=3h").strip()


def workload(kind, name, replicas, spec=None, **metadata):
    pod = {"containers": [{"name": "main", "image": "one"}]}
    own = {
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
    }
    return {
        "apiVersion": KINDS[kind][0],
        "kind": kind,
        "metadata": {"name": name, **metadata},
        "spec": {"replicas": replicas, **own, **(spec or {})},
    }


class Space:
    def __init__(self, cluster, name, kubeconfig, prometheus):
        self.cluster, self.name, self.kubeconfig, self.prometheus = cluster, name, kubeconfig, prometheus

    def header(self, interval="500ms", more=""):
        lease = f'kubernetes.lease = {{ namespace = "trimtab", name = "{self.name}" }}'
        return header(
            self.prometheus.url, interval, f'kubernetes.kubeconfig = "{self.kubeconfig}"\n{lease}\n{more}'
        )

    def target(
        self, identity='workload = "Deployment/web"', more="write = true", window="0s", load="sum(load)"
    ):
        return f"""
            [[target]]
            {identity}
            namespace = "{self.name}"
            max = 50
            scale_down.window = "{window}"
            {more}
            [[target.signal]]
            name = "load"
            query = '{load}'
            per_replica = 100
            jump = false
        """

    def example(self, name, more=""):
        """One of those that need a cluster, made to run in this namespace."""
        text = (ROOT / "examples/kubernetes" / name).read_text()
        own = f'kubeconfig = "{self.kubeconfig}"\nlease.name = "{self.name}"'
        for old, new in {
            "http://localhost:9090": self.prometheus.url,
            "[kubernetes]": f"{more}\n[kubernetes]\n{own}",
            '"llm"': f'"{self.name}"',
            "temporal-cloud": "load",
        }.items():
            text = text.replace(old, new)
        return 'interval = "500ms"\n' + text

    def path(self, kind, name=""):
        api_version, plural = KINDS[kind]
        root = "/apis/" if "/" in api_version else "/api/"
        return f"{root}{api_version}/namespaces/{self.name}/{plural}/{name}".rstrip("/")

    def send(self, method, path, body=None):
        reply = self.cluster.send(method, path, body)
        assert reply.status < 300, reply.text
        return reply.json()

    def create(self, kind="Deployment", name="web", replicas=1, spec=None, **metadata):
        self.send("POST", self.path(kind), workload(kind, name, replicas, spec, **metadata))

    def patch(self, kind, name, body, manager="test"):
        part = "/status" if "status" in body else ""
        self.send("PATCH", f"{self.path(kind, name)}{part}?fieldManager={manager}", body)

    def annotate(self, annotations, name="web"):
        self.patch("Deployment", name, {"metadata": {"annotations": annotations}})

    def kubectl(self, *arguments, stdin=""):
        return self.cluster.kubectl(*arguments, f"--namespace={self.name}", stdin=stdin)

    def read(self, kind="Deployment", name="web"):
        return self.send("GET", self.path(kind, name))

    def replicas(self, kind="Deployment", name="web"):
        return self.send("GET", self.path(kind, name) + "/scale")["spec"].get("replicas", 0)

    def generation(self, kind="Deployment", name="web"):
        """Rises with every change of the count, however brief."""
        return self.read(kind, name)["metadata"]["generation"]

    def wait_for(self, daemon, replicas, kind="Deployment", name="web", **expected):
        """Until the workload has them, and the daemon has seen that."""
        daemon.process.wait_for(
            f"{name} to have {replicas} replicas", lambda: self.replicas(kind, name) == replicas
        )
        return daemon.wait_for_target(f"{self.name}/{name}", current=replicas, desired=replicas, **expected)

    def wait_for_write_state(self, daemon, state, name="web"):
        def matching():
            target = daemon.target(f"{self.name}/{name}")
            return target if (target.get("write") or {}).get("state") == state else None

        return daemon.process.wait_for(f"the write state {state}", matching)

    def series(self, metric, name="web", **labels):
        more = "".join(f',{key}="{value}"' for key, value in labels.items())
        return f'trimtab_{metric}{{target="{name}",target_namespace="{self.name}"{more}}}'

    def events(self, reason, name="web"):
        """The notes of Trimtab's."""
        listed = self.send("GET", f"/apis/events.k8s.io/v1/namespaces/{self.name}/events")["items"]
        return [
            event["note"]
            for event in listed
            if (event.get("reportingController"), event["reason"], event["regarding"]["name"])
            == ("trimtab", reason, name)
        ]

    def wait_for_event(self, reason, text, name="web"):
        wait_for(
            f"an Event {reason} with {text!r}",
            lambda: any(text in note for note in self.events(reason, name)),
        )
