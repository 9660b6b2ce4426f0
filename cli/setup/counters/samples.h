// Counters as programs print them: `name=value`, `name value`, Prometheus's text, or named.stats.
#pragma once

#include <map>
#include <optional>

#include "cli/setup/text_file.h"

namespace dnscachesim::cli {

class Samples {
 public:
  /// Of several dumps in one file, the last holds. Lines of any other form are passed over.
  explicit Samples(const TextFile& file);

  /// The sum over all labels of `NAME`, or over those that hold `LABEL` for `NAME{LABEL`. A counter
  /// of named.stats is `SECTION/DESCRIPTION`. Empty if there is none.
  std::optional<double> sum(std::string_view selector) const;

 private:
  void read_plain(std::string_view line);
  void read_named_stats(std::string_view line);

  std::map<std::string, std::map<std::string, double>, std::less<>> values_;  // by name and labels
  std::string section_;  // these two are of named.stats
  std::string view_;
};

}  // namespace dnscachesim::cli
