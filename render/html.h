#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/columns.h"

namespace trimtab::render {

/// Text for an element or a quoted attribute.
std::string escape(std::string_view text);

/// The cells are HTML, and the first row is the head. With the class `stacked`, a narrow screen shows each
/// row as a block, with each cell after its heading.
std::string html_table(const std::vector<Row>& rows, std::string_view css_class);
/// The same for cells that are text.
std::string text_table(std::vector<Row> rows, std::string_view css_class);

/// `main` is HTML. The document loads nothing, and may talk only to where it came from.
std::string html_document(std::string_view title, std::string_view main, std::string_view scripts);

std::string script(std::string_view source);

}  // namespace trimtab::render
