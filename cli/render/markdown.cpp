// GitHub Flavored Markdown. Bar charts become tables, and line charts are left out.
#include <fmt/format.h>

#include <algorithm>

#include "cli/base/text.h"
#include "cli/render/grid.h"
#include "cli/render/render.h"

namespace dnscachesim::cli {
namespace {

constexpr int kLongestUnfolded = 20;  // lines

/// Escapes markup, and breaks up what would become a link, a mention or an emoji.
std::string escaped(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~$#!";
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool ends_link_prefix =
        (c == ':' && text.substr(i).starts_with("://")) ||
        (c == '.' && i >= 3 && lower_case(text.substr(i - 3, 3)) == "www");
    if (kMarkup.find(c) != std::string_view::npos || ends_link_prefix) result += '\\';
    result += c;
    if (c == '@') result += "<!---->";
  }
  return result;
}

std::string sentence(std::string_view text) {
  return escaped(trimmed(printable(text)));
}

std::string table_line(const std::vector<std::string>& cells, const std::vector<size_t>& widths,
                       const Grid& grid) {
  std::string line = "|";
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto pad = grid.columns[i].numeric ? padded_left : padded_right;
    line += " " + pad(cells[i], widths[i]) + " |";
  }
  return line + '\n';
}

std::string render(Grid grid) {
  for (Grid::Row& row : grid.rows) {
    for (std::string& cell : row.cells) {
      cell = escaped(trimmed(cell));
      if (row.emphasized && !cell.empty()) cell = fmt::format("**{}**", cell);
    }
  }
  std::vector<std::string> headings;
  std::vector<std::string> rules;
  std::vector<size_t> widths;
  for (const Grid::Column& column : grid.columns) {
    headings.push_back(escaped(column.heading));
    widths.push_back(
        std::max({grid.cell_width(widths.size()), display_width(headings.back()), size_t{3}}));
    rules.push_back(repeated("-", widths.back() - 1) + (column.numeric ? ":" : "-"));
  }
  std::string text = grid.title.empty() ? "" : fmt::format("### {}\n\n", escaped(grid.title));
  text += table_line(headings, widths, grid) + table_line(rules, widths, grid);
  for (const Grid::Row& row : grid.rows) text += table_line(row.cells, widths, grid);
  return text;
}

struct MarkdownBlocks {
  std::string operator()(const Headline& block) { return "**" + sentence(block.text) + "**\n"; }
  std::string operator()(const Note& block) { return sentence(block.text) + '\n'; }
  std::string operator()(const Listing& block) {
    std::string text = fmt::format("### {}\n\n", sentence(block.title));
    for (const std::string& line : block.lines) text += fmt::format("    {}\n", printable(line));
    return text;
  }
  std::string operator()(const LineChart&) { return ""; }
  std::string operator()(const auto& block) { return render(Grid(block)); }
};

}  // namespace

std::string render_markdown(const Report& report) {
  std::string text = fmt::format("## dnscachesim {}\n", report.command());
  for (const Block& block : report.blocks()) {
    if (block.shown == Shown::kInHtml || block.shown == Shown::kInBrief) continue;
    std::string part = std::visit(MarkdownBlocks(), block.content);
    if (block.shown == Shown::kInDetail && std::ranges::count(part, '\n') > kLongestUnfolded) {
      part = fmt::format("<details><summary>More</summary>\n\n{}\n</details>\n", part);
    }
    if (!part.empty()) text += '\n' + part;
  }
  for (const std::string& message : report.warning_messages()) {
    text += fmt::format("\n> **Warning:** {}\n", sentence(message));
  }
  return text;
}

}  // namespace dnscachesim::cli
