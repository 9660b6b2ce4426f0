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
  is_compact_ ? append_compact(batch) : append_in_full(batch);
  blocks_.append(packed_);
  size_ += batch.queries().size();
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

void QueryLog::append_in_full(QueryBatch& batch) {
  packed_.clear();
  for (const Query& query : batch.queries()) {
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
}

QueryLog::Reader::Reader(const QueryLog& log, bool by_number) : log_(log), by_number_(by_number) {
  for (uint16_t place = 0; place < kMostQueries; ++place) queries_[place].place = place;
}

bool QueryLog::Reader::next() {
  if (unread_.empty()) {
    if (next_block_ == log_.blocks_.block_count()) return false;
    unread_ = log_.blocks_.block(next_block_++, scratch_);
  }
  log_.is_compact_ ? read_compact() : read_in_full();
  return true;
}

// A query's other members stay as the constructor left them.
void QueryLog::Reader::read_compact() {
  count_ = std::min(kMostQueries, unread_.size() / sizeof(Compact));
  first_compact_ = unread_.data();
  unread_ = unread_.subspan(count_ * sizeof(Compact));
  Query* query = queries_.data();
  const bool by_number = by_number_;
  for (const Compact& record :
       std::span(reinterpret_cast<const Compact*>(first_compact_), count_)) {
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

void QueryLog::Reader::read_in_full() {
  for (count_ = 0; count_ < kMostQueries && !unread_.empty(); ++count_) {
    const uint8_t* at = unread_.data();
    preload_lines<2>(at, 16 * kCacheLine);
    const auto head = unpack_value<Head>(at);
    queries_[count_] = {unpack_key(at),
                        head.is_retry,
                        head.observed,
                        head.type,
                        Instant::at(Micros(head.micros)),
                        head.fetch_micros,
                        head.node,
                        static_cast<uint16_t>(count_)};
    packed_answers_[count_] = at;
    unread_ = unread_.subspan(head.size);
  }
}

Answer QueryLog::Reader::answer_to(const Query& query) {
  if (!log_.is_compact_) return unpacker_.unpack(packed_answers_[query.place]);
  const Compact& record = reinterpret_cast<const Compact*>(first_compact_)[query.place];
  sole_part_.key = query.key;
  sole_part_.is_failure = record.is_failure;
  sole_part_.is_truncated = record.is_truncated;
  sole_part_.has_dnssec = record.observed.has_proofs;
  sole_part_.lifetime = record.lifetime;
  sole_part_.size = record.size;
  return {{&sole_part_, 1}};
}

}  // namespace dnscachesim::replay
