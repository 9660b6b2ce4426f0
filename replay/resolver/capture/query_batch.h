#pragma once

#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/query.h"

namespace dnscachesim::replay {

/// Some queries in order, and what the capture showed for each.
class QueryBatch {
 public:
  virtual ~QueryBatch() = default;

  virtual std::span<const Query> queries() const = 0;
  /// Lasts until the next call. Calls come in the order of the queries.
  virtual Answer answer_to(const Query& query) = 0;
  /// The same lookups in the same places, as the next layer is asked them. Null for the last.
  virtual QueryBatch* behind() = 0;
  /// A hint that `answer_to` will soon be called.
  virtual void preload_answer(const Query& /*query*/) const {}
};

}  // namespace dnscachesim::replay
