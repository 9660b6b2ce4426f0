#include "cli/commands/compare/gate.h"

#include <fmt/format.h>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/parse.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

bool path_ends_with(std::string_view path, const std::string& end) {
  return path == end || path.ends_with("." + end);
}

void check_gateable(const std::string& name) {
  std::vector<std::string> keys;
  for (const Metric& row : metrics()) {
    if (row.better == Better::kNeither) continue;
    if (path_ends_with(row.key, name) || &row == find_metric(name)) return;
    keys.emplace_back(row.key);
  }
  if (find_metric(name) != nullptr) {
    throw UsageError(fmt::format("{} is neither better nor worse when it grows", name));
  }
  throw UsageError(fmt::format("'{}' is not a metric{}", name, suggestion(name, keys)));
}

}  // namespace

Gate Gate::parse(std::string_view text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) {
    throw UsageError(fmt::format("'{}' is not METRIC=N%, such as bytes_per_entry=2%", text));
  }
  Gate gate{std::string(trimmed(text.substr(0, equals))), parse_percent(text.substr(equals + 1))};
  check_gateable(gate.metric);
  return gate;
}

bool Gate::covers(const Difference& difference) const {
  const Metric& row = *difference.metric;
  if (row.better == Better::kNeither) return false;
  if (metric.find('.') != std::string::npos) return path_ends_with(difference.path, metric);
  if (!path_ends_with(difference.path, metric)) return row.key == metric;  // a breakdown's parts
  const Metric* named = find_metric(metric);
  const bool means_another = named != nullptr && named != &row && named->better != Better::kNeither;
  return difference.is_main && !means_another;
}

}  // namespace dnscachesim::cli
