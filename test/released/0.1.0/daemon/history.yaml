# What a start makes of the history in Prometheus, and the commands that ask it.
history:  # Each series' value from so many minutes ago on.
  falls: {30: 1000, 4: 400}
  rises: {30: 1000, 4: 2000}
  returns: {30: 1000, 20: NaN, 6: 400}
steps:
  - start: |
      interval = "1m"
      prometheus.url = "$prometheus"

      [defaults]
      max = 50
      current = "10"

      [[target]]
      name = "falls"
      scale_down.window = "15m"
      signal = [{ name = "load", query = "falls", per_replica = 100 }]

      [[target]]
      name = "rises"
      scale_up.window = "15m"
      signal = [{ name = "load", query = "rises", per_replica = 100 }]

      [[target]]
      name = "returns"
      scale_down.window = "15m"
      signal = [{ name = "load", query = "returns", per_replica = 100, on_empty = 1000 }]

      [[target]]
      name = "new"
      current = "10 * (falls == bool 400) > 0"
      scale_down.window = "15m"
      signal = [{ name = "load", query = "400", per_replica = 100 }]
  - series:
      - trimtab_decision_info{target="falls",reason="scale_down_window"} 1
      - trimtab_decision_info{target="rises",reason="scale_up_window"} 1
      - trimtab_decision_info{target="returns",reason="recovery_hold"} 1
      - trimtab_decision_info{target="new",reason="starting"} 1
  - commands:
      - run: check -c $tmp/trimtab.toml --live
        stdout: |
          default/falls:
          READING VERDICT VALUE
          load believed 400
      - run: replay -c $tmp/trimtab.toml --from now-25m --to now-10m --target falls
        stdout: |
          default/falls
          replica-hours unserved demand changes
          policy
          stock HPA
          actual
      - run: replay -c $tmp/trimtab.toml --from now-25m --target falls --format json
        json:
          targets:
            - actual: {replica_hours: <number>, unserved_share: 0, changes: 0, replicas: [{time: <string>, count: 10}]}
