// The queries of a whole input with their captured answers, to be run any number of times. Nothing
// in it depends on a cache. Answers have sizes in place of records.
#pragma once

#include "cache/hash_table.h"
#include "replay/resolver/capture/query_batch.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/packed_answer.h"
#include "replay/studies/sizing/block_log.h"

namespace dnscachesim::replay {

class QueryLog {
 public:
  class Reader;

  /// Keys can be numbered only for a model that `is_simple`.
  QueryLog(const Model& model, bool numbers_keys)
      : is_compact_(model.is_simple()),
        keeps_names_(model.storage != Storage::kMessages),
        numbers_keys_(numbers_keys) {}

  void append(QueryBatch& batch);
  /// Frees what only appending needs.
  void close() { key_numbers_ = {}; }

  uint64_t size() const { return size_; }
  /// 0 unless they are numbered.
  uint32_t keys() const { return keys_; }

 private:
  void append_compact(QueryBatch& batch);
  void append_in_full(QueryBatch& batch);

  bool is_compact_;
  bool keeps_names_;
  bool numbers_keys_;
  BlockLog blocks_;
  uint64_t size_ = 0;
  uint32_t keys_ = 0;
  cache::HashTable<uint32_t> key_numbers_;
  std::vector<uint8_t> packed_;
};

/// It is the batch that it has read last. Any number may read one closed log at once.
class QueryLog::Reader final : public QueryBatch {
 public:
  /// With `by_number`, each key's number stands for its hash.
  Reader(const QueryLog& log, bool by_number);

  /// False at the end.
  bool next();

  std::span<const Query> queries() const override { return {queries_.data(), count_}; }
  Answer answer_to(const Query& query) override;

 private:
  // Preloading starts afresh with each batch, so they are long.
  static constexpr size_t kMostQueries = 2048;

  void read_compact();
  void read_in_full();

  const QueryLog& log_;
  bool by_number_;
  size_t next_block_ = 0;
  cache::Pages scratch_;
  Bytes unread_;

  size_t count_ = 0;
  std::vector<Query> queries_{kMostQueries};
  const uint8_t* first_compact_ = nullptr;
  AnswerPart sole_part_;
  std::array<const uint8_t*, kMostQueries> packed_answers_{};
  AnswerUnpacker unpacker_;
};

}  // namespace dnscachesim::replay
