#include "cache/wire/answer.h"

namespace dnscachesim::wire {

Answer AnswerReader::read(const Message& response, Name folded_qname) {
  errors_.clear();
  if (response.sole_rrset_ttl() && response.options().empty() &&
      shape_of(response.qtype()).names == 0 && response.qtype() != type::kTsig) {
    read_sole_rrset(response, folded_qname);
  } else {
    read_all(response, folded_qname);
  }
  return {response.rcode(), response.has_flag(flag::kAuthenticData), records_, errors_};
}

// Each record is a pointer to the question, the same fields, and opaque data.
void AnswerReader::read_sole_rrset(const Message& response, Name folded_qname) {
  const uint8_t* fields = response.first_record() + 2;
  const uint32_t ttl = load_be32(fields + 4);
  records_.resize(response.count(Section::kAnswer));
  for (Record& record : records_) {
    const Bytes data(fields + kRecordFieldsSize, load_be16(fields + 8));
    record = {folded_qname, response.qtype(), response.qclass(), ttl, Section::kAnswer, data};
    fields = data.data() + data.size() + 2;
  }
}

void AnswerReader::read_all(const Message& response, Name folded_qname) {
  records_.clear();
  chunk_ = used_ = 0;
  for (const RawRecord& raw : response.records()) {
    if (raw.type == type::kOpt || raw.type == type::kTsig) continue;
    const Name owner =
        raw.owner.points_to_question() ? folded_qname : read_owner(raw.owner, folded_qname);
    Bytes data = raw.data;
    if (holds_names(raw.type, data)) {
      data = raw.expand_data(room_for(raw.max_expanded_data_size()));
      used_ += data.size();
    }
    Record& record = records_.emplace_back();  // filled in place, since copying one stalls
    record.owner = owner;
    record.type = raw.type;
    record.rclass = raw.rclass;
    record.ttl = raw.ttl;
    record.section = raw.section;
    record.data = data;
  }
  for_each_option(response.options(), [&](uint16_t code, Bytes data) {
    if (code == option::kExtendedError && data.size() >= 2) {
      errors_.push_back({load_be16(data.data()), data.subspan(2)});
    }
  });
}

Name AnswerReader::read_owner(CompressedName owner, Name folded_qname) {
  uint8_t* out = room_for(kMaxNameSize);
  const Name name = fold_case(owner.expand(out), out);
  if (name == folded_qname) return folded_qname;
  if (!records_.empty() && name == records_.back().owner) return records_.back().owner;
  used_ += name.size();
  return name;
}

uint8_t* AnswerReader::room_for(size_t size) {
  if (used_ + size > kChunkSize) {
    ++chunk_;
    used_ = 0;
  }
  if (chunk_ == chunks_.size()) chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
  return chunks_[chunk_]->data() + used_;
}

}  // namespace dnscachesim::wire
