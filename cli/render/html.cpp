// One page that loads nothing and runs no script.
#include <fmt/format.h>

#include "cli/render/grid.h"
#include "cli/render/render.h"
#include "cli/render/svg.h"
#include "cli/report/subject.h"

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kPageStyle = R"(*{box-sizing:border-box}
body{margin:0 auto;padding:24px 16px;max-width:1100px;background:var(--page);color:var(--ink);
font:15px/1.45 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;overflow-wrap:anywhere}
h1{margin:0 0 12px;font-size:14px;font-weight:500;color:var(--soft)}
h2{margin:0 0 8px;font-size:15px}
dl{display:grid;grid-template-columns:max-content 1fr;gap:2px 12px;margin:0 0 16px;font-size:14px}
dt{color:var(--soft)}dd{margin:0}
main{display:flex;flex-wrap:wrap;gap:14px}
main>*{flex:1 1 100%;min-width:0;margin:0}
.headline{font-size:20px;font-weight:600;line-height:1.3}
.note{color:var(--soft)}
.warning{padding:8px 12px;border-left:4px solid var(--c1);background:var(--card)}
section{padding:14px 16px;background:var(--card);border:1px solid var(--rule);border-radius:8px}
.facts{flex-basis:300px}.chart{flex-basis:440px}
.scroll{overflow:auto;max-height:34em;margin:0;background:
linear-gradient(to left,var(--card) 40%,transparent) right/40px 100% no-repeat local,
linear-gradient(to left,var(--soft),transparent) right/10px 100% no-repeat}
summary{color:var(--soft);cursor:pointer}details section{margin-top:8px}
table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:4px 8px;text-align:left}tr>:first-child{padding-left:0}tr>:last-child{padding-right:0}
th{color:var(--soft);font-weight:500;vertical-align:bottom;position:sticky;top:0;
background:var(--card)}
tr+tr td,thead+tbody td{border-top:1px solid var(--rule)}
th,.rows td,.facts td:first-child{overflow-wrap:normal}.rows td{white-space:nowrap}
.number{text-align:right}td.number{white-space:nowrap}.facts td:nth-child(3){color:var(--soft)}
.emphasized{font-weight:700}
.plot{display:block;width:100%}
.legend{display:flex;flex-wrap:wrap;gap:2px 14px;margin:8px 0 0;padding:0;list-style:none;font-size:13px}
.legend svg{vertical-align:-2px}
@media print{.scroll{max-height:none}}
@media (max-width:560px){body{padding:16px 8px}section{padding:12px 10px}.minor{display:none}
.headline{font-size:17px}}
)";

std::string paragraph(std::string_view classes, std::string_view text) {
  return fmt::format("<p class=\"{}\">{}</p>\n", classes, markup_text(text));
}

std::string section(std::string_view classes, std::string_view title, std::string_view body) {
  const std::string heading = title.empty() ? "" : fmt::format("<h2>{}</h2>", markup_text(title));
  return fmt::format("<section class=\"{}\">{}\n{}</section>\n", classes, heading, body);
}

std::string cell(std::string_view tag, const Grid::Column& column, std::string_view text) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, column.numeric ? " class=\"number\"" : "",
                     markup_text(text));
}

std::string grid_section(std::string_view classes, const Grid& grid) {
  std::string html = "<div class=\"scroll\"><table>";
  if (grid.has_headings()) {
    html += "<thead><tr>";
    for (const Grid::Column& column : grid.columns) html += cell("th", column, column.heading);
    html += "</tr></thead>";
  }
  html += "<tbody>\n";
  for (const Grid::Row& row : grid.rows) {
    html += row.emphasized ? "<tr class=\"emphasized\">" : "<tr>";
    for (size_t i = 0; i < row.cells.size(); ++i) html += cell("td", grid.columns[i], row.cells[i]);
    html += "</tr>\n";
  }
  return section(classes, grid.title, html + "</tbody></table></div>");
}

std::string chart_section(std::string_view title, const Drawing& drawing) {
  std::string html =
      fmt::format(R"(<div style="padding:{}px {}px {}px {}px">)"
                  R"(<svg class="plot" height="{}" role="img" aria-label="{}">{}</svg></div>)",
                  drawing.top_margin, drawing.right_margin, drawing.bottom_margin,
                  drawing.left_margin, drawing.height, markup_text(title), drawing.elements);
  std::string legend;
  for (const LegendEntry& entry : drawing.legend) {
    legend += fmt::format(R"(<li><svg width="{}" height="{}" aria-hidden="true">{}</svg>{}</li>)",
                          LegendEntry::kSymbolWidth, LegendEntry::kSymbolHeight, entry.symbol,
                          markup_text(entry.name));
  }
  if (!legend.empty()) html += fmt::format("\n<ul class=\"legend\">{}</ul>", legend);
  return section("chart", title, html);
}

struct HtmlBlocks {
  std::string operator()(const Headline& block) { return paragraph("headline", block.text); }
  std::string operator()(const Note& block) { return paragraph("note", block.text); }
  std::string operator()(const Listing& block) {
    std::string text;
    for (const std::string& line : block.lines) text += markup_text(line) + '\n';
    return section("listing", block.title, fmt::format("<pre class=\"scroll\">{}</pre>", text));
  }
  std::string operator()(const Facts& block) { return grid_section("facts", Grid(block)); }
  std::string operator()(const Table& block) { return grid_section("rows", Grid(block)); }
  std::string operator()(const auto& chart) {
    return chart_section(chart.title, draw_in_svg(chart));
  }
};

std::string subject(const Report& report) {
  std::string html;
  for (const Grid::Row& row : Grid(subject_of(report.data())).rows)
    html +=
        fmt::format("<dt>{}</dt><dd>{}</dd>", markup_text(row.cells[0]), markup_text(row.cells[1]));
  return html.empty() ? html : fmt::format("<dl>{}</dl>\n", html);
}

std::string warnings(const Report& report) {
  std::string html;
  for (const std::string& message : report.warning_messages()) {
    html += paragraph("warning", "Warning: " + message);
  }
  return html;
}

std::string settings(const Report& report) {
  Facts facts("", {}, {});
  for (const auto& [key, value] : value_at(report.data(), "settings").items()) {
    facts.add(report.data(), "settings." + key);
  }
  return fmt::format("<details><summary>Settings</summary>{}</details>\n",
                     grid_section("facts", Grid(facts)));
}

}  // namespace

// The answers and the lines to paste open the page, and the warnings follow, so that they are read
// before the figures.
std::string render_html(const Report& report) {
  std::string opening;
  std::string rest;
  for (const Block& block : report.blocks()) {
    if (block.shown == Shown::kInBrief) continue;
    const bool opens = std::holds_alternative<Headline>(block.content) ||
                       std::holds_alternative<Listing>(block.content);
    (opens ? opening : rest) += std::visit(HtmlBlocks(), block.content);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>dnscachesim {0}</title>
<style>{1}{2}</style>
</head>
<body>
<h1>dnscachesim {0} · version {3}</h1>
{5}<main>
{4}</main>
</body>
</html>
)",
                     report.command(), chart_style(), kPageStyle, program_version(),
                     opening + warnings(report) + rest + settings(report), subject(report));
}

}  // namespace dnscachesim::cli
