#include "formats/log/trial.h"

namespace dnscachesim::formats::log {

Trial::Trial(const LogFormat& format, const ReadOptions& options)
    : format_(format), output_(name_, options, log_), parser_(format.make_parser()) {}

bool Trial::claims(const Line& line) {
  try {
    return parser_->parse(line, output_);
  } catch (const Ambiguous&) {
    return true;  // the reader meets it again, and reports it with its place
  }
}

bool Trial::understands(const Line& line) {
  const uint64_t faults = log_.skipped[Skip::kMalformedLine];
  const bool is_claimed = claims(line);
  output_.window().newest().clear();
  return is_claimed && log_.skipped[Skip::kMalformedLine] == faults;
}

}  // namespace dnscachesim::formats::log
