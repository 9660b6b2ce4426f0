// The manual page, in the man(7) macros.
#include <fmt/format.h>

#include "cli/help/help.h"

namespace dnscachesim::cli {
namespace {

/// Text that is safe at the start of a line, and whose hyphens and quotes can be pasted.
std::string roff(std::string_view text) {
  constexpr std::string_view kSpecial = "\\-'\"";
  constexpr std::string_view kEscapes[] = {"\\e", "\\-", "\\(aq", "\\(dq"};
  std::string result = text.starts_with('.') ? "\\&" : "";
  for (const char& c : text) {
    const size_t index = kSpecial.find(c);
    result += index == std::string_view::npos ? std::string_view(&c, 1) : kEscapes[index];
  }
  return result;
}

std::string entry(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n.B \"{}\"\n{}\n", roff(term), roff(text));
}

std::string command_section(const Usage& usage) {
  const Description& about = usage.description;
  std::string page = fmt::format(".SS \"{}\"\n{}. {}\n", roff(usage.synopsis()),
                                 roff(about.summary), roff(about.details));
  for (const Example& example : about.examples) {
    page += fmt::format(".PP\n{}:\n.IP\n.EX\ndnscachesim {} {}\n.EE\n", roff(example.purpose),
                        about.name, roff(example.arguments));
  }
  for (const Option& option : usage.options) {
    page += entry(spelling(option), explanation(option) + ".");
  }
  return page;
}

}  // namespace

std::string manual_page() {
  std::string page = fmt::format(
      ".\\\" -*- coding: UTF-8 -*-\n"
      ".TH DNSCACHESIM 1 \"\" \"dnscachesim {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\ndnscachesim \\- {}\n.SH SYNOPSIS\n.nf\n",
      program_version(), roff(kProgramSummary));
  const std::vector<Usage> usages = all_usages();
  for (const Usage& usage : usages) page += roff(usage.synopsis()) + '\n';
  page += ".fi\n.SH DESCRIPTION\n";
  for (const Topic& topic : kConventions) {
    page += fmt::format(".PP\n.B {}\n{}\n", topic.name, roff(topic.text));
  }
  page += ".SH OPTIONS\n";
  for (const Option& option : program_options()) {
    page += entry(spelling(option), explanation(option) + ".");
  }
  page += ".SH COMMANDS\n";
  for (const Usage& usage : usages) page += command_section(usage);
  return page + ".SH ENVIRONMENT\n" +
         entry("NO_COLOR", "Turns colour off. Colour and progress appear only on a terminal.");
}

}  // namespace dnscachesim::cli
