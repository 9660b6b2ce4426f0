// The start of a stream, which is looked over before a side is chosen.
#pragma once

#include "replay/trace/lookup_filter.h"

namespace dnscachesim::replay {

class Survey {
 public:
  /// A short run on a slow pipe must not wait long for traffic that it will not use.
  explicit Survey(std::optional<uint64_t> lookup_limit);

  /// Copies the events, so that it holds neither the input nor what `--since` passes over.
  void add(const formats::Batch& batch);
  bool is_complete() const;

  /// Shows the start to `filter`, and gives back all that was added.
  std::vector<formats::Batch> conclude(LookupFilter& filter);

 private:
  uint64_t most_messages_;
  uint64_t messages_ = 0;  // these two are of the start alone
  uint64_t bytes_ = 0;
  std::vector<formats::Batch> copies_;
};

}  // namespace dnscachesim::replay
