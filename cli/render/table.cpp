// The default format: aligned text for a terminal.
#include <algorithm>

#include "cli/base/text.h"
#include "cli/render/grid.h"
#include "cli/render/render.h"
#include "cli/render/text_chart.h"

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kIndent = "  ";
constexpr std::string_view kColumnGap = "  ";
constexpr size_t kPanelGap = 4;
constexpr size_t kWidestProse = 100;

/// Lines of text, and the columns that each takes, which colour codes would hide.
struct Panel {
  void add(std::string_view plain, std::string shown) {
    lines.push_back(std::move(shown));
    widths.push_back(display_width(plain));
  }
  size_t width() const { return widths.empty() ? 0 : std::ranges::max(widths); }

  void put_beside(const Panel& right) {
    const size_t start = width() + kPanelGap;
    lines.resize(std::max(lines.size(), right.lines.size()));
    widths.resize(lines.size());
    for (size_t i = 0; i < right.lines.size(); ++i) {
      lines[i] += repeated(" ", start - widths[i]) + right.lines[i];
      widths[i] = start + right.widths[i];
    }
  }

  std::vector<std::string> lines;
  std::vector<size_t> widths;
};

std::string aligned(const Grid& grid, const std::vector<std::string>& cells,
                    const std::vector<size_t>& widths) {
  std::vector<std::string> padded;
  for (size_t i = 0; i < cells.size(); ++i) {
    padded.push_back((grid.columns[i].numeric ? padded_left : padded_right)(cells[i], widths[i]));
  }
  std::string line = std::string(kIndent) + joined(padded, kColumnGap);
  return line.erase(line.find_last_not_of(' ') + 1);
}

/// Headings stay on one line if the table then fits in `room`, and are wrapped if not.
std::vector<size_t> column_widths(const Grid& grid, size_t room) {
  std::vector<size_t> loose;
  std::vector<size_t> tight;
  size_t total = 0;
  for (const Grid::Column& column : grid.columns) {
    size_t width = grid.cell_width(loose.size());
    loose.push_back(std::max(width, display_width(column.heading)));
    for (const std::string& word : wrapped(column.heading, 1)) {
      width = std::max(width, display_width(word));
    }
    tight.push_back(width);
    total += kColumnGap.size() + loose.back();
  }
  return total <= room ? loose : tight;
}

std::vector<std::string> heading_lines(const Grid& grid, const std::vector<size_t>& widths) {
  std::vector<std::vector<std::string>> rows;  // from the bottom up
  for (size_t column = 0; column < widths.size(); ++column) {
    const auto parts = wrapped(grid.columns[column].heading, widths[column]);
    while (rows.size() < parts.size()) rows.emplace_back(widths.size());
    for (size_t i = 0; i < parts.size(); ++i) rows[i][column] = parts[parts.size() - 1 - i];
  }
  std::vector<std::string> lines;
  for (const auto& cells : rows) lines.insert(lines.begin(), aligned(grid, cells, widths));
  return lines;
}

class TerminalBlocks {
 public:
  explicit TerminalBlocks(const Terminal& terminal) : terminal_(terminal) {}

  Panel operator()(const Headline& block) const { return prose(block.text, Style::kBold); }
  Panel operator()(const Note& block) const { return prose(block.text, std::nullopt); }
  Panel operator()(const Listing& block) const {
    Panel panel = titled(printable(block.title));
    for (const std::string& line : block.lines) {
      const std::string indented = std::string(kIndent) + printable(line);
      panel.add(indented, indented);
    }
    return panel;
  }
  Panel operator()(const Facts& block) const { return grid(Grid(block)); }
  Panel operator()(const Table& block) const { return grid(Grid(block)); }
  Panel operator()(const auto& chart) const {
    Panel panel = titled(printable(chart.title));
    for (const std::string& line : draw_in_text(chart, terminal_)) panel.add(line, line);
    return panel;
  }

 private:
  Panel titled(const std::string& title) const {
    Panel panel;
    if (!title.empty()) panel.add(title, terminal_.styled(title, Style::kBold));
    return panel;
  }

  Panel prose(std::string_view text, std::optional<Style> style) const {
    Panel panel;
    for (const auto& line : wrapped(printable(text), std::min(terminal_.width, kWidestProse))) {
      panel.add(line, style ? terminal_.styled(line, *style) : line);
    }
    return panel;
  }

  Panel grid(const Grid& cells) const {
    Panel panel = titled(cells.title);
    const std::vector<size_t> widths = column_widths(cells, terminal_.width);
    for (const std::string& line : heading_lines(cells, widths)) {
      panel.add(line, terminal_.styled(line, Style::kDim));
    }
    for (const Grid::Row& row : cells.rows) {
      std::string line = aligned(cells, row.cells, widths);
      if (row.emphasized && !line.empty()) line[0] = '>';
      panel.add(line, row.emphasized ? terminal_.styled(line, Style::kBold) : line);
    }
    return panel;
  }

  const Terminal& terminal_;
};

}  // namespace

// Lists of facts share a row while they fit, and sentences of one kind share a paragraph.
std::string render_table(const Report& report, const RenderOptions& options) {
  std::vector<Panel> panels;
  const Block* previous = nullptr;
  for (const Block& block : report.blocks()) {
    const Shown extra = options.details ? Shown::kInDetail : Shown::kInBrief;
    if (block.shown != Shown::kAlways && block.shown != extra) continue;
    Panel panel = std::visit(TerminalBlocks(options.terminal), block.content);
    const bool same_kind =
        previous != nullptr && previous->content.index() == block.content.index();
    const bool is_prose = std::holds_alternative<Headline>(block.content) ||
                          std::holds_alternative<Note>(block.content);
    if (same_kind && std::holds_alternative<Facts>(block.content) &&
        panels.back().width() + kPanelGap + panel.width() <= options.terminal.width) {
      panels.back().put_beside(panel);
    } else {
      if (previous != nullptr && !(same_kind && is_prose)) panels.back().add("", "");
      panels.push_back(std::move(panel));
    }
    previous = &block;
  }
  std::string text;
  for (const Panel& panel : panels) {
    for (const std::string& line : panel.lines) text += line + '\n';
  }
  return text;
}

}  // namespace dnscachesim::cli
