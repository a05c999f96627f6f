#include "render/html.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "core/text.h"
#include "render/assets.h"

namespace trimtab::render {

std::string escape(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  std::string result;
  for (const std::string_view line : split(text, '\n')) {
    for (const char letter : printable(line, SIZE_MAX)) {
      if (special.find(letter) == std::string_view::npos) {
        result += letter;
      } else {
        result += fmt::format("&#{};", static_cast<int>(letter));
      }
    }
    result += '\n';
  }
  result.pop_back();
  return result;
}

std::string html_table(const std::vector<Row>& rows, std::string_view css_class) {
  const Row& head = rows.front();
  std::string html = fmt::format(R"(<table class="{}"><thead><tr>)", css_class);
  for (const std::string& cell : head) {
    html += fmt::format(R"(<th scope="col">{}</th>)", cell);
  }
  html += "</tr></thead>\n";
  for (const Row& row : std::span(rows).subspan(1)) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += fmt::format(R"(<td data-heading="{}">{}</td>)", head.at(column), row[column]);
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string text_table(std::vector<Row> rows, std::string_view css_class) {
  for (Row& row : rows) {
    std::ranges::transform(row, row.begin(), escape);
  }
  return html_table(rows, css_class);
}

std::string html_document(std::string_view title, std::string_view main, std::string_view scripts) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
<main>
{}</main>
{}</html>
)",
                     escape(title), assets::style, main, scripts);
}

std::string script(std::string_view source) {
  return fmt::format("<script>{}</script>\n", source);
}

}  // namespace trimtab::render
