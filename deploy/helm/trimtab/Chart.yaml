apiVersion: v2
name: trimtab
description: Turns Prometheus queries into replica counts that are safe to act on
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
