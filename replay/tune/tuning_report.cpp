#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.h"
#include "render/html.h"
#include "replay/tune/advice.h"

namespace trimtab::replay {
namespace {

using render::escape;

std::string price_text(double price) {
  return price < 1000 ? fmt::format("{:.3g}", price) : fmt::format("{:.0f}", price);
}

/// Cost to the right, and unserved demand upwards on a scale of powers of ten.
class Plot {
 public:
  Plot(const Tuning& tuning, double lowest_price, double highest_price)
      : least_power_(std::floor(std::log10(std::max(tuning.goal.unserved, 1e-6))) - 2),
        lowest_price_(lowest_price * 0.97),
        highest_price_(highest_price * 1.03) {}

  double x(double price) const {
    return left + ((right - left) * (price - lowest_price_) / (highest_price_ - lowest_price_));
  }
  double y(double unserved) const {
    return top +
           ((bottom - top) * std::clamp(std::log10(std::max(unserved, 1e-12)) / least_power_, 0.0, 1.0));
  }
  bool has(double price) const { return price >= lowest_price_ && price <= highest_price_; }

  std::string level(double unserved, std::string_view css_class, std::string_view label,
                    double label_at) const {
    return fmt::format(
        R"(<line class="{0}" x1="{1}" x2="{2}" y1="{3:.1f}" y2="{3:.1f}"/><text x="{4}" y="{3:.1f}" dy="-3">{5}</text>)",
        css_class, left, right, y(unserved), label_at, label);
  }

  std::string axes(std::string_view price_name) const {
    std::string svg;
    for (int power = 0; power >= least_power_; --power) {
      svg += level(std::pow(10, power), "grid", fmt::format("{:g}%", 100 * std::pow(10, power)), 0);
    }
    for (int tick = 0; tick < ticks; ++tick) {
      const double price = lowest_price_ + ((highest_price_ - lowest_price_) * (tick + 0.5) / ticks);
      svg += fmt::format(R"(<text class="middle" x="{:.1f}" y="{}">{}</text>)", x(price), bottom + 20,
                         price_text(price));
    }
    return svg + fmt::format(R"(<text class="middle" x="{}" y="{}">{}</text>)", (left + right) / 2,
                             bottom + 42, price_name);
  }

  std::string dot(const Trial& trial, std::string_view css_class, int radius) const {
    const auto& [utilization, window, tolerance, risk] = trial.candidate;
    return fmt::format(
        R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{}"><title>{} unserved at {}: utilization {}, window {}, tolerance {}, {}</title></circle>)",
        css_class, x(trial.price()), y(trial.unserved()), radius, escape(percent(trial.unserved())),
        price_text(trial.price()), utilization, format_duration(window), tolerance,
        risk ? fmt::format("risk {}", *risk) : "no forecast");
  }

  /// Through those that no cheaper one beats.
  std::string frontier(std::vector<std::pair<double, double>> points, std::string_view css_class) const {
    std::ranges::sort(points);
    std::string path;
    double least = HUGE_VAL;
    for (const auto& [price, unserved] : points) {
      if (unserved < least && has(price)) {
        least = unserved;
        path += fmt::format("{:.1f},{:.1f} ", x(price), y(unserved));
      }
    }
    return fmt::format(R"(<polyline class="{}" points="{}"/>)", css_class, path);
  }

  static constexpr double left = 60;
  static constexpr double right = 790;

 private:
  static constexpr double top = 20;
  static constexpr double bottom = 340;
  static constexpr int ticks = 6;

  double least_power_;
  double lowest_price_;
  double highest_price_;
};

std::string curve(const Tuning& tuning) {
  const auto [cheapest, dearest] = std::ranges::minmax(tuning.trials, {}, &Trial::price);
  const Plot plot(
      tuning, cheapest.price(),
      std::max(std::min(dearest.price(), 2 * tuning.chosen.price()), tuning.today.price()) + 1e-9);
  std::vector<std::pair<double, double>> own;
  std::string dots;
  for (const Trial& trial : tuning.trials) {
    own.emplace_back(trial.price(), trial.unserved());
    dots += plot.has(trial.price()) ? plot.dot(trial, "tried", 3) : "";
  }
  std::vector<std::pair<double, double>> hpa;
  hpa.reserve(tuning.hpa_curve.size());
  for (const Score& score : tuning.hpa_curve) {
    hpa.emplace_back(score.replica_hours, score.unserved_share().value_or(0));
  }
  return R"(<svg class="curve" viewBox="0 0 800 390" role="img" aria-label="Unserved demand against cost">)" +
         plot.axes(tuning.rule.as<rules::Pool>() != nullptr ? "cost" : "replica-hours") +
         plot.level(tuning.goal.unserved, "goal", "goal", Plot::right - 30) + plot.frontier(hpa, "hpa") +
         plot.frontier(own, "own") + dots + plot.dot(tuning.today, "today", 6) +
         plot.dot(tuning.chosen, "chosen", 6) + "</svg>\n";
}

}  // namespace

std::string tuning_report(const Tuning& tuning, Dialect dialect) {
  std::string main = fmt::format(
      "<h1>Trimtab tune</h1>\n<p>{}</p>\n{}<h2>The settings</h2>\n<pre>{}</pre>\n<h2>Unserved demand against "
      "cost</h2>\n{}"
      "<p>Each small dot is a setting that was tried on the earlier part, and the blue line joins the best. "
      "The large "
      "blue dot is the choice, the other large one is today's, and the dashed orange line is a stock HPA at "
      "different targets.</p>\n"
      "<h2>Assumptions</h2>\n<ul>",
      escape(join(verdict(tuning), " ")), render::text_table(later_rows(tuning), "figures"),
      escape(chosen_settings(tuning, dialect)), curve(tuning));
  for (const std::string& note : tuning.notes) {
    main += fmt::format("<li>{}</li>\n", escape(note));
  }
  return render::html_document("Trimtab tune", main + "</ul>\n", "");
}

}  // namespace trimtab::replay
