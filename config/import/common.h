#pragma once

#include <optional>
#include <string>

#include "config/import/fields.h"
#include "core/result.h"

/// What ScaledObjects and HPAs have in common.
namespace trimtab::config {

/// With its name, its namespace and its workload.
Result<DraftTarget> begin_target(const Fields& object, const std::string& default_namespace);

/// Sets `min` and `max`.
void import_bounds(const Fields& min, double default_min, const Fields& max, Draft& spec);
double number_in(const Draft& table, std::string_view key);

/// What a signal is held to. A placeholder gives a stand-in, so that the rest can be looked at.
Result<double> import_threshold(const Fields& threshold, Draft& signal);

/// CPU or memory, at a percentage of the requests or else at so much for each pod.
Result<void> import_resource(const std::string& resource, const Fields& threshold, bool is_utilization,
                             const std::string& container, Draft& signal);

/// Gives it a name like the wanted one, which no other of the target has.
void add_signal(Draft signal, std::string_view wanted_name, Draft& spec);

/// Fails, with all its notes, if nothing is left to scale by.
Result<DraftTarget> end_target(DraftTarget target, const Fields& spec);

}  // namespace trimtab::config
