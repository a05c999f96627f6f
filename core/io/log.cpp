#include "core/io/log.h"

#include <atomic>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include "core/io/log_output.h"
#include "core/text.h"

namespace trimtab::log {
namespace {

constexpr std::size_t longest_message = 4096;

spdlog::level::level_enum to_spdlog(Level level) {
  return spdlog::level::from_str(std::string(name(level)));
}

struct Destination {
  Output output{STDERR_FILENO};
  std::atomic<std::uint64_t> dropped = 0;
};

Destination& destination() {
  static auto* const never_destroyed = new Destination();
  return *never_destroyed;
}

// spdlog's own queue would lose its lines in a crash, and at the end wait for a stuck reader for ever.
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
  return logger;
}

struct Loggers {
  std::atomic<Format> format = Format::text;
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
  loggers().text.set_level(to_spdlog(settings.level));
  loggers().json.set_level(to_spdlog(settings.level));
  loggers().format = settings.format;
}

void write(Level level, std::string_view message, std::span<const Field> fields) {
  const bool is_json = loggers().format == Format::json;
  spdlog::logger& logger = is_json ? loggers().json : loggers().text;
  const auto severity = to_spdlog(level);
  if (!logger.should_log(severity)) {
    return;
  }
  const std::string line = printable(message, longest_message);
  logger.log(severity,
             is_json ? json_members(name(level), line, fields) : fmt::format("{:<5} {}", name(level), line));
}

}  // namespace trimtab::log
