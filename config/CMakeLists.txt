trimtab_module(config
  SOURCES
    load.cpp time_zone.cpp
    document/files.cpp document/place.cpp document/problem.cpp document/section.cpp document/toml.cpp
    document/value.cpp
    schema/bounds.cpp schema/budget.cpp schema/engine_query.cpp schema/identity.cpp
    schema/pods.cpp schema/policy.cpp schema/pool.cpp schema/query.cpp
    schema/record.cpp schema/rule_parts.cpp schema/saturation.cpp schema/shaping.cpp schema/signal.cpp
    schema/signal_kind.cpp schema/source.cpp schema/target.cpp schema/watch.cpp
  PUBLIC trimtab::kube trimtab::net trimtab::query trimtab::rules
  PRIVATE PkgConfig::toml)
