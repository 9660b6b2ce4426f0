#include "replay/resolver/capture/answer_splitter.h"

#include "replay/resolver/capture/entry_shape.h"

namespace dnscachesim::replay {

using cache::AnswerKind;

AnswerSplitter::AnswerSplitter(const Model& model, const cache::LayoutInfo* sized_in)
    : model_(model), describer_(model_, sized_in) {}

[[gnu::flatten]] Answer AnswerSplitter::split(const Lookup& lookup, const cache::Key& key) {
  lookup_ = &lookup;
  key_ = &key;
  parts_.clear();
  read_records();
  const bool has_rrsets = !lookup.has_summary || lookup.summary->kind == AnswerKind::kPositive ||
                          lookup.summary->kind == AnswerKind::kNegative;
  if (model_.storage != Storage::kMessages && has_rrsets) {
    split_by_rrset();
  } else {
    add_whole();
  }
  if (describer_.has_work()) {
    for (AnswerPart& part : parts_)
      describer_.describe(part, [&] { return shape_of(part, lookup, whole_); });
  }
  return {parts_};
}

void AnswerSplitter::read_records() {
  const wire::Message& response = lookup_->event.message;
  const wire::Name name = lookup_->question.name();
  if (!lookup_->has_summary) {
    whole_ = reader_.read_sole_rrset(response, name, lifetime_of(*lookup_));
    return;
  }
  const AnswerSummary& summary = *lookup_->summary;
  if (summary.kind == AnswerKind::kUnusable) {
    whole_ = {.rcode = response.rcode()};
    return;
  }
  whole_ = reader_.read(response, name);
  const std::span<wire::Record> records = reader_.records();
  if (records.size() != summary.rrset_by_record.size())
    throw std::runtime_error("an input changed while it was being read");
  for (size_t i = 0; i < records.size(); ++i) {
    records[i].ttl = model_.ttl.apply(summary.kind, records[i].section,
                                      zone_ttl(*lookup_, summary.rrsets[summary.rrset_of(i)]));
  }
}

void AnswerSplitter::add_whole() {
  static const AnswerPart kBlank;  // a copy is quicker than zeroing; see `formats::Batch::add`
  AnswerPart& part = parts_.emplace_back(kBlank);
  part.key = *key_;
  part.contents = whole_;
  part.zone_lifetime = zone_ttl(*lookup_, lookup_->zone_lifetime);
  const bool is_too_short = model_.min_ttl_rejects && part.zone_lifetime < model_.ttl.min;
  part.lifetime = is_too_short ? 0 : lifetime_of(*lookup_);
  if (!lookup_->has_summary) return;
  const AnswerSummary& summary = *lookup_->summary;
  part.is_negative = summary.is_negative;
  part.is_failure = summary.kind == AnswerKind::kFailure;
  part.is_truncated = lookup_->event.message.has_flag(wire::flag::kTruncated);
  part.has_dnssec = summary.has_dnssec;
}

}  // namespace dnscachesim::replay
