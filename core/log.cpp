#include "core/log.h"

#include <array>
#include <atomic>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include "core/log_output.h"
#include "core/text.h"

namespace trimtab::log {
namespace {

constexpr std::size_t longest_message = 4096;

struct LevelName {
  spdlog::level::level_enum level;
  std::string_view name;
};

constexpr std::array<LevelName, 4> levels{{{spdlog::level::debug, "debug"},
                                           {spdlog::level::info, "info"},
                                           {spdlog::level::warn, "warn"},
                                           {spdlog::level::err, "error"}}};

struct Destination {
  Output output{STDERR_FILENO};
  std::atomic<std::uint64_t> dropped = 0;
};

Destination& destination() {
  static auto* const never_destroyed = new Destination();
  return *never_destroyed;
}

class Sink : public spdlog::sinks::base_sink<std::mutex> {
 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    destination().dropped += destination().output.write({line.data(), line.size()}) ? 0U : 1U;
  }
  void flush_() override {}
};

spdlog::logger make_logger(const std::string& pattern) {
  spdlog::logger logger("trimtab", std::make_shared<Sink>());
  logger.set_pattern(pattern, spdlog::pattern_time_type::utc);
  logger.set_level(spdlog::level::debug);
  return logger;
}

struct Loggers {
  std::atomic<Settings> settings{Settings{}};
  spdlog::logger text = make_logger("%Y-%m-%dT%H:%M:%S.%eZ %v");
  // The payload is an object without its opening brace.
  spdlog::logger json = make_logger(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ",%v)");
};

Loggers& loggers() {
  static Loggers instance;
  return instance;
}

std::string json_members(std::string_view level, std::string_view message, std::span<const Field> fields) {
  boost::json::object line{{"level", level}, {"msg", message}};
  for (const Field& field : fields) {
    std::visit([&](auto value) { line[field.key] = value; }, field.value);
  }
  return boost::json::serialize(line).substr(1);
}

}  // namespace

std::uint64_t dropped_lines() {
  return destination().dropped;
}

void flush() {
  destination().output.flush(std::chrono::seconds(1));
}

void configure(Settings settings) {
  loggers().settings = settings;
}

void write(Level level, std::string_view message, std::span<const Field> fields) {
  const Settings settings = loggers().settings;
  if (level < settings.level) {
    return;
  }
  const LevelName& named = levels.at(static_cast<std::size_t>(level));
  const std::string line = printable(message, longest_message);
  if (settings.format == Format::json) {
    loggers().json.log(named.level, json_members(named.name, line, fields));
  } else {
    loggers().text.log(named.level, "{:<5} {}", named.name, line);
  }
}

}  // namespace trimtab::log
