#include "cli/help/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kWidestPage = 100;
constexpr size_t kOptionColumn = 30;
constexpr size_t kCommandColumn = 14;

class Page {
 public:
  explicit Page(const Terminal& terminal)
      : terminal_(terminal), width_(std::min(terminal.width, kWidestPage)) {}

  void heading(std::string_view title) {
    text_ += fmt::format("\n{}\n", terminal_.styled(fmt::format("{}:", title), Style::kBold));
  }
  void line(std::string_view text) { (text_ += text) += '\n'; }
  void paragraph(std::string_view text) {
    for (const std::string& part : wrapped(text, width_)) line(part);
  }

  /// A term, and its explanation from `column` on.
  void entry(std::string_view term, std::string_view explanation, size_t column) {
    column = std::min(column, width_ / 3);
    std::string start = fmt::format("  {}", term);
    if (start.size() + 2 > column) line(std::exchange(start, ""));
    for (const std::string& part : wrapped(explanation, width_ - column)) {
      line(padded_right(std::exchange(start, ""), column) + part);
    }
  }

  const std::string& text() const { return text_; }

 private:
  const Terminal& terminal_;
  size_t width_;
  std::string text_;
};

void add_example(Page& page, const std::string& command, const Example& example) {
  page.line("  # " + example.purpose);
  page.line(fmt::format("  dnscachesim {} {}", command, example.arguments));
}

}  // namespace

std::string program_help(const Terminal& terminal) {
  Page page(terminal);
  page.paragraph(fmt::format("{}.", kProgramSummary));
  page.heading("Usage");
  page.line("  dnscachesim COMMAND [OPTIONS]");
  page.heading("Commands");
  const std::vector<Usage> usages = all_usages();
  for (const Usage& usage : usages) {
    page.entry(usage.description.name, usage.description.summary, kCommandColumn);
  }
  page.heading("Examples");
  for (const Usage& usage : usages) {
    const Description& about = usage.description;
    if (about.name == "replay" || about.name == "size") {
      add_example(page, about.name, about.examples.front());
    }
  }
  page.heading("Options");
  for (const Option& option : program_options()) {
    page.entry(spelling(option), explanation(option), kOptionColumn);
  }
  page.line("");
  for (const Topic& topic : kConventions) {
    page.paragraph(fmt::format("{} {}", topic.name, topic.text));
  }
  return page.text();
}

std::string command_help(const Usage& usage, const Terminal& terminal) {
  const Description& about = usage.description;
  Page page(terminal);
  page.paragraph(fmt::format("{}. {}", about.summary, about.details));
  page.heading("Usage");
  page.line("  " + usage.synopsis());
  page.heading("Examples");
  for (const Example& example : about.examples) add_example(page, about.name, example);
  for (const std::string& group : usage.groups()) {
    page.heading(group);
    for (const Option& option : usage.options) {
      if (option.group == group) page.entry(spelling(option), explanation(option), kOptionColumn);
    }
  }
  return page.text();
}

}  // namespace dnscachesim::cli
