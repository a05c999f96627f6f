trimtab: [-h, --help, --version]
trimtab run: [-h, --help, -c, --config]
trimtab check: [-h, --help, -c, --config, --live]
trimtab status: [-h, --help, --url, --format]
trimtab explain: [-h, --help, --url, --format]
trimtab manifests: [-h, --help, -c, --config, --for, --url]
trimtab replay:
  [-h, --help, -c, --config, --csv, --from, --to, --timezone, --target, --start, --startup, --utilization, --format, --report]
trimtab test: [-h, --help]
