#include "replay/studies/sizing/query_log.h"

namespace dnscachesim::replay {
namespace {

// A query and its answer under a simple model.
struct Compact {
  cache::KeyHash hash;
  uint32_t key_number;
  uint32_t second;
  cache::EntrySize size;
  uint16_t type;
  uint16_t node;
  uint32_t lifetime : 20;
  bool is_retry : 1;
  bool is_failure : 1;
  bool is_truncated : 1;
  Observed observed;
};
static_assert(sizeof(Compact) == 32);

// Under any other model, this comes before the query's key and its packed answer.
struct Head {
  int64_t micros;
  uint32_t size;  // of all three
  uint32_t fetch_micros;
  uint16_t type;
  uint16_t node;
  bool is_retry;
  Observed observed;
};

}  // namespace

void QueryLog::append(QueryBatch& batch) {
  if (is_compact_) {
    append_compact(batch);
  } else {
    packed_.clear();
    for (const Query& query : batch.queries()) pack_lookup(batch, query.place);
  }
  blocks_.append(packed_);
  size_ += batch.queries().size();
}

void QueryLog::append(QueryBatch& batch, size_t place) {
  packed_.clear();
  pack_lookup(batch, place);
  blocks_.append(packed_);
  ++size_;
}

void QueryLog::append_compact(QueryBatch& batch) {
  constexpr size_t kAhead = 2 * kPreloadBurst;
  const std::span<const Query> queries = batch.queries();
  packed_.resize(queries.size() * sizeof(Compact));
  const std::span records(reinterpret_cast<Compact*>(packed_.data()), queries.size());
  for (const Query& query : queries) {
    const AnswerPart& part = batch.answer_to(query).parts.front();
    records[query.place] = {query.key.hash(),   0,
                            query.asked.second, part.size,
                            query.type,         query.node,
                            part.lifetime,      query.is_retry,
                            part.is_failure,    part.is_truncated,
                            query.observed};
  }
  for (size_t i = 0; numbers_keys_ && i < records.size() + kAhead; ++i) {
    if (i < records.size()) key_numbers_.preload(records[i].hash);
    if (i < kAhead) continue;
    uint32_t& number = key_numbers_[records[i - kAhead].hash];
    if (number == 0) number = ++keys_;
    records[i - kAhead].key_number = number;
  }
}

// A lookup's queries at all layers lie together.
void QueryLog::pack_lookup(QueryBatch& batch, size_t place) {
  for (QueryBatch* layer = &batch; layer != nullptr; layer = layer->behind())
    pack_query(*layer, layer->queries()[place]);
}

void QueryLog::pack_query(QueryBatch& batch, const Query& query) {
  const size_t start = packed_.size();
  packed_.resize(start + sizeof(Head));
  pack_key(keeps_names_ ? query.key : cache::Key::from_hash(query.key.hash()), packed_);
  pack_answer(batch.answer_to(query), packed_);
  const Head head{query.asked.exact.count(),
                  static_cast<uint32_t>(packed_.size() - start),
                  query.fetch_micros,
                  query.type,
                  query.node,
                  query.is_retry,
                  query.observed};
  std::memcpy(&packed_[start], &head, sizeof head);
}

QueryLog::Reader::Reader(const QueryLog& log, bool by_number)
    : log_(log), by_number_(by_number), batches_(log.layers_) {
  for (Batch& batch : batches_) {
    for (uint16_t place = 0; place < kMostQueries; ++place) batch.room[place].place = place;
    if (&batch != &batches_.back()) batch.next_layer = &batch + 1;
  }
}

bool QueryLog::Reader::next() {
  if (unread_.empty()) {
    if (next_block_ == log_.blocks_.block_count()) return false;
    unread_ = log_.blocks_.block(next_block_++, scratch_);
  }
  if (log_.is_compact_) {
    read_compact(batches_.front());
    return true;
  }
  for (Batch& batch : batches_) {
    batch.count = 0;
    batch.answered.reset();
  }
  while (batches_.front().count < kMostQueries && !unread_.empty()) {
    for (Batch& batch : batches_) read_in_full(batch);
  }
  return true;
}

// A query's other members stay as the constructor left them.
void QueryLog::Reader::read_compact(Batch& batch) {
  batch.count = std::min(kMostQueries, unread_.size() / sizeof(Compact));
  batch.first_compact = unread_.data();
  unread_ = unread_.subspan(batch.count * sizeof(Compact));
  Query* query = batch.room.data();
  const bool by_number = by_number_;
  for (const Compact& record :
       std::span(reinterpret_cast<const Compact*>(batch.first_compact), batch.count)) {
    preload_line(&record, 32 * sizeof record);
    query->key = cache::Key::from_hash(by_number ? record.key_number : record.hash);
    query->is_retry = record.is_retry;
    query->observed = record.observed;
    query->type = record.type;
    query->asked = {std::chrono::seconds(record.second), record.second};
    query->node = record.node;
    ++query;
  }
}

void QueryLog::Reader::read_in_full(Batch& batch) {
  const uint8_t* at = unread_.data();
  preload_lines<2>(at, 16 * kCacheLine);
  const auto head = unpack_value<Head>(at);
  batch.room[batch.count] = {.key = unpack_key(at),
                             .is_retry = head.is_retry,
                             .observed = head.observed,
                             .type = head.type,
                             .asked = Instant::at(Micros(head.micros)),
                             .fetch_micros = head.fetch_micros,
                             .node = head.node,
                             .place = static_cast<uint16_t>(batch.count)};
  batch.packed_answers[batch.count++] = at;
  unread_ = unread_.subspan(head.size);
}

Answer QueryLog::Reader::Batch::answer_to(const Query& query) {
  if (first_compact == nullptr) {
    if (std::exchange(answered, query.place) != query.place)
      answer = unpacker.unpack(packed_answers[query.place]);
    return answer;
  }
  const Compact& record = reinterpret_cast<const Compact*>(first_compact)[query.place];
  sole_part.key = query.key;
  sole_part.is_failure = record.is_failure;
  sole_part.is_truncated = record.is_truncated;
  sole_part.has_dnssec = record.observed.has_proofs;
  sole_part.lifetime = record.lifetime;
  sole_part.size = record.size;
  return {{&sole_part, 1}};
}

}  // namespace dnscachesim::replay
