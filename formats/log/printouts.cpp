#include "formats/log/printouts.h"

#include <array>

#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

bool has_any(std::string_view line, std::initializer_list<std::string_view> marks) {
  return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(line, mark); });
}

}  // namespace

std::string explain_printout(std::string_view line) {
  const bool is_dnstap_summary =
      has_any(line, {" CQ ", " CR ", " RQ ", " RR ", " FQ ", " FR ", " AQ ", " AR "}) &&
      has_any(line, {" UDP ", " TCP "}) && contains(line, "b ");
  if (is_dnstap_summary || line == "type: MESSAGE") {
    return "this is the text that dnstap-read or a like tool prints; give the original dnstap file";
  }
  if (has_any(line, {" IP ", " IP6 ", ".53", ".domain"}) && contains(line, " > ") &&
      has_any(line, {".53: ", ".domain: ", ".53 > ", ".domain > ", "? "})) {
    return "this is the text that tcpdump prints; give the original capture, which `tcpdump -w "
           "FILE` writes";
  }
  if (contains(line, "Standard query ") && contains(line, " 0x")) {
    return "this is the summary that tshark or Wireshark prints; give the original capture";
  }
  return {};
}

}  // namespace dnscachesim::formats::log
