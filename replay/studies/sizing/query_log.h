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
  QueryLog(const Model& model, bool numbers_keys, uint64_t memory_bytes = BlockLog::kDefaultMemory)
      : is_compact_(model.is_simple()),
        keeps_names_(model.storage != Storage::kMessages || !model.fetches_in_one_step() ||
                     model.front),
        numbers_keys_(numbers_keys),
        layers_(layers_of(model).size()),
        blocks_(memory_bytes) {}

  void append(QueryBatch& batch);
  /// One lookup of a batch, for a model that is not simple.
  void append(QueryBatch& batch, size_t place);
  /// Frees what only appending needs.
  void close() { key_numbers_ = {}; }

  uint64_t size() const { return size_; }
  /// 0 unless they are numbered.
  uint32_t keys() const { return keys_; }

 private:
  void append_compact(QueryBatch& batch);
  void pack_lookup(QueryBatch& batch, size_t place);
  void pack_query(QueryBatch& batch, const Query& query);

  bool is_compact_;
  bool keeps_names_;
  bool numbers_keys_;
  size_t layers_;
  BlockLog blocks_;
  uint64_t size_ = 0;
  uint32_t keys_ = 0;
  cache::HashTable<uint32_t> key_numbers_;
  std::vector<uint8_t> packed_;
};

/// Any number may read one closed log at once.
class QueryLog::Reader {
 public:
  /// With `by_number`, each key's number stands for its hash.
  Reader(const QueryLog& log, bool by_number);

  /// False at the end.
  bool next();
  /// Of the queries that were read last.
  QueryBatch& first_layer() { return batches_.front(); }
  QueryBatch& last_layer() { return batches_.back(); }

 private:
  // Preloading starts afresh with each batch, so they are long.
  static constexpr size_t kMostQueries = 2048;

  struct Batch final : QueryBatch {
    std::span<const Query> queries() const override { return {room.data(), count}; }
    Answer answer_to(const Query& query) override;
    QueryBatch* behind() override { return next_layer; }

    size_t count = 0;
    std::vector<Query> room{kMostQueries};
    Batch* next_layer = nullptr;
    const uint8_t* first_compact = nullptr;  // null unless the log is compact
    AnswerPart sole_part;
    std::array<const uint8_t*, kMostQueries> packed_answers{};
    AnswerUnpacker unpacker;
    std::optional<uint16_t> answered;  // the place of this answer
    Answer answer;
  };

  void read_compact(Batch& batch);
  void read_in_full(Batch& batch);

  const QueryLog& log_;
  bool by_number_;
  size_t next_block_ = 0;
  cache::Pages scratch_;
  Bytes unread_;
  std::vector<Batch> batches_;  // by layer
};

}  // namespace dnscachesim::replay
