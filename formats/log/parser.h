// What each log format implements.
#pragma once

#include <memory>

#include "formats/log/line.h"
#include "formats/log/output.h"

namespace dnscachesim::formats::log {

class Parser {
 public:
  virtual ~Parser() = default;

  /// False if the line is not of this format. `line` lasts only for the call.
  virtual bool parse(const Line& line, Output& output) = 0;

  /// Adds whatever waits for lines that will not come.
  virtual void finish(Output& /*output*/) {}

  /// Whether the first line that it took names columns, and so stays first in a reversed log.
  virtual bool has_header() const { return false; }

  /// Whether its lines name their server, which then counts in place of a header's host.
  virtual bool names_its_server() const { return false; }

  /// For a file in which no format found a query: the cause and the fix, if `line` shows them.
  virtual std::string explain(const Line& /*line*/, const ReadOptions& /*options*/) const {
    return {};
  }
};

struct LogFormat {
  std::string_view name;
  std::unique_ptr<Parser> (*make_parser)();
  /// Whether its lines turn up in system logs, among those of other programs.
  bool shares_files = false;
};

/// For `Parser::explain`, on a line that `program` wrote.
inline std::string explain_no_queries(std::string_view program, std::string_view setting) {
  return "this is " + std::string(program) + "'s log, but it has no queries; turn them on with " +
         std::string(setting);
}

/// In the order in which they are tried.
std::span<const LogFormat> log_formats();

}  // namespace dnscachesim::formats::log
