#include "daemon/report_log.h"

#include <vector>

#include "core/io/log.h"
#include "core/names.h"
#include "render/words.h"

namespace trimtab::daemon {
namespace {

void log_change(const rules::Change& change) {
  const rules::Decision& decision = *change.after;
  std::vector<log::Field> fields{{target_label, decision.target.name},
                                 {namespace_label, decision.target.name_space},
                                 {"breaker", name(decision.breaker)},
                                 {"reason", name(decision.reason())}};
  if (decision.counts) {
    fields.push_back({"current", decision.counts->current});
    fields.push_back({"desired", decision.counts->desired});
  }
  log::write(decision.faulty() ? log::Level::warn : log::Level::info, render::change_line(change), fields);
}

}  // namespace

void log_report(const rules::Report& report) {
  for (const rules::Change& change : report.changes) {
    log_change(change);
  }
  for (const rules::Clash& clash : report.clashes) {
    log::warn("{}", render::clash_line(clash));
  }
  for (const TargetId& target : report.retired) {
    log::info("{}: retired", target.path());
  }
}

}  // namespace trimtab::daemon
