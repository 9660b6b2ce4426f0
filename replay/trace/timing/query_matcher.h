// Finds the query of each response.
#pragma once

#include "cache/hash_table.h"
#include "formats/event.h"

namespace dnscachesim::replay {

/// A query and its response have the same client, port, ID and question.
class QueryMatcher {
 public:
  /// Takes the messages of one side in order. A response learns its query's AD bit, and its wait
  /// unless the input states one.
  void take(formats::Event& event);

  /// Whether any message so far had a fraction of a second in its time.
  bool has_fractions() const { return has_fractions_; }

 private:
  struct OpenQuery {
    int64_t time_ns;
    bool has_ad_bit;
  };

  void remember(cache::KeyHash exchange, const formats::Event& query);

  cache::HashTable<OpenQuery> open_;
  size_t prune_at_ = 0;
  bool has_fractions_ = false;
};

}  // namespace dnscachesim::replay
