externalRules:
  - seriesQuery: 'trimtab_desired_replicas{target!="",target_namespace!=""}'
    resources:
      overrides:
        target_namespace: {resource: namespace}
    name:
      as: trimtab_desired_replicas
    metricsQuery: >-
      max by (target_namespace, target) (<<.Series>>{<<.LabelMatchers>>}
      and on (job, instance) (time() - trimtab_last_cycle_timestamp_seconds < 120))
      unless on (target_namespace, target) trimtab_decision_info{reason="paused"}
