trimtab_module(config
  SOURCES
    load.cpp time_zone.cpp
    autoscalers/catalogue.cpp autoscalers/claims.cpp autoscalers/definition.cpp autoscalers/files.cpp
    autoscalers/keys.cpp autoscalers/roster.cpp autoscalers/spec.cpp autoscalers/terms_schema.cpp
    back_ends/access.cpp back_ends/issuer.cpp back_ends/remote_write.cpp back_ends/source.cpp
    document/files.cpp document/json.cpp document/place.cpp document/problem.cpp document/section.cpp
    document/toml.cpp document/value.cpp document/yaml.cpp
    import/adapter.cpp import/behavior.cpp import/common.cpp import/draft.cpp import/fields.cpp import/hpa.cpp import/import.cpp
    import/output.cpp import/scaled_object.cpp import/servers.cpp import/triggers.cpp
    schema/bounds.cpp schema/budget.cpp schema/forecast.cpp schema/identity.cpp schema/policy.cpp schema/pool.cpp
    schema/query.cpp schema/record.cpp schema/rule_parts.cpp schema/shaping.cpp schema/target.cpp schema/watch.cpp
    schema/signal/engine_query.cpp schema/signal/pods.cpp schema/signal/saturation.cpp schema/signal/signal.cpp
    schema/signal/signal_kind.cpp
  PUBLIC trimtab::kube trimtab::net trimtab::query trimtab::rules
  PRIVATE Boost::json PkgConfig::toml yaml-cpp)
