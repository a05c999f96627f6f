# Command lines that need no server. The exit status is 0 unless it is given.
- {run: --version, stdout: "trimtab\n"}
- {run: -h}
- {run: "", status: 2}
- {run: no-such-command, status: 2}
- {run: check, status: 2}
- {run: check -c $release/examples/service.toml --no-such-flag, status: 2}
- {run: check --config $release/package}
- {run: check --config $tmp/absent.toml, status: 1}
- run: check --config $release/configuration/unknown-key.bad
  status: 1
  stderr: "$release/configuration/unknown-key.bad:2:1:\n"
- {run: run -c $tmp/absent.toml, status: 1}
- {run: run --config $release/configuration/unknown-key.bad, status: 1}
- {run: status --url $dead, status: 1}
- {run: explain shop/web --url $dead, status: 1}
- {run: explain, status: 2}
- run: test $release/examples/service_test.toml $release/replay/wrong_test.bad
  status: 1
  stdout: "3 passed, 1 failed\n"

- run: manifests --config $release/examples/queue-worker.toml --for hpa
  yaml_of: $release/manifests/hpa.yaml
- run: manifests -c $release/examples/service.toml --for keda
  yaml_of: $release/manifests/keda.yaml
- run: manifests -c $release/examples/service.toml --for keda --url http://scaler.own:8080
  yaml_of: $release/manifests/keda-with-url.yaml
- run: manifests -c $release/examples/service.toml --for prometheus-adapter
  yaml_of: $release/manifests/prometheus-adapter.yaml
- {run: manifests -c $release/examples/service.toml --for other, status: 2}

- run: replay --config $release/replay/trimtab.toml --csv $release/replay/load.csv --format csv
  bytes_of: $release/replay/all.csv
- run: replay -c $release/replay/trimtab.toml --csv $release/replay/load.csv --format csv
    --target shop/web --start 15 --startup 2m --timezone Europe/Oslo
  bytes_of: $release/replay/web.csv
- run: replay -c $release/replay/trimtab.toml --csv $release/replay/load.csv --format json
  json_of: $release/replay/members.yaml
- run: replay -c $release/replay/trimtab.toml --csv $release/replay/load.csv --format table
    --utilization 0.9 --startup 3m --report $tmp/report.html
  writes: $tmp/report.html
  stdout: |
    shop/web
    replica-hours unserved demand changes
    policy 5.92 20.26% 20
    stock HPA 7.62 18.89% 13
    shop/model
    replica-hours unserved demand changes cost
    policy 3.68 20.46% 21 7.73
    - small 2.33 - 13 2.33
    - large 1.35 - 8 5.40
- {run: replay -c $release/replay/trimtab.toml --csv $tmp/absent.csv, status: 1}
- {run: replay -c $release/replay/trimtab.toml --csv $release/replay/load.csv --from now-1h, status: 2}
