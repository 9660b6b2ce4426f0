#include "replay/resolver/model/plan.h"

#include <stdexcept>
#include <utility>

namespace dnscachesim::replay {

void Plan::clear() {
  steps_.clear();
  notes_.clear();
  contents_.clear();
  keys_used_ = 0;
  last_read_ = nullptr;
}

OwnedKey& Plan::new_key() {
  if (keys_used_ == keys_.size()) keys_.emplace_back();
  return keys_[keys_used_++];
}

wire::Answer Plan::answer(size_t step) const {
  const Contents& contents = contents_[step];
  wire::Answer answer = whole_answer(*contents.demand);
  if (contents.piece.end == 0) return answer;
  answer.records = records_of(*contents.demand, contents.piece);
  if (!steps_[step].is_negative) answer.rcode = wire::rcode::kNoError;
  return answer;
}

wire::Answer Plan::whole_answer(const Lookup& demand) const {
  const wire::Message& response = demand.event.message;
  if (!demand.has_outline) {
    last_read_ = nullptr;
    return reader_.read_sole_rrset(response, demand.question.name(),
                                   limits_.clamp(demand.zone_lifetime));
  }
  const RrsetList& outline = *demand.outline;
  if (outline.kind == cache::AnswerKind::kUnusable) return {.rcode = response.rcode()};
  if (std::exchange(last_read_, &demand) == &demand) return last_answer_;
  last_answer_ = reader_.read(response, demand.question.name());
  const std::span<wire::Record> records = reader_.records();
  if (records.size() != outline.rrset_by_record.size())
    throw std::runtime_error("an input changed while it was being read");
  for (size_t i = 0; i < records.size(); ++i)
    records[i].ttl = outline.rrsets[outline.rrset_of(i)].ttl;
  cache::limit_ttls(records, outline.kind, limits_);
  return last_answer_;
}

std::span<const wire::Record> Plan::records_of(const Lookup& demand, Piece piece) const {
  const std::span<const wire::Record> all = whole_answer(demand).records;
  if (!demand.has_outline) return all;
  piece_records_.clear();
  for (size_t i = 0; i < all.size(); ++i) {
    if (piece.includes(demand.outline->rrset_of(i))) piece_records_.push_back(all[i]);
  }
  return piece_records_;
}

}  // namespace dnscachesim::replay
