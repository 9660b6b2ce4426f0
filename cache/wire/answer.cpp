#include "cache/wire/answer.h"

namespace dnscachesim::wire {

Answer AnswerReader::read_sole_rrset(const Message& response, Name folded_qname, uint32_t ttl) {
  const uint16_t type = response.qtype();
  if (!response.options().empty() || shape_of(type).names != 0 || type == type::kTsig) {
    const Answer answer = read(response, folded_qname);
    for (Record& record : records()) record.ttl = ttl;
    return answer;
  }
  // Each record is a pointer to the question, the same fields, and opaque data.
  const uint8_t* fields = response.first_record() + 2;
  const uint16_t rclass = response.qclass();
  count_ = response.count(Section::kAnswer);
  make_room(count_);
  for (Record& record : records()) {
    const Bytes data(fields + kRecordFieldsSize, load_be16(fields + 8));
    record = {folded_qname, type, rclass, ttl, Section::kAnswer, data};
    fields = data.data() + data.size() + 2;
  }
  return {response.rcode(), response.has_flag(flag::kAuthenticData), records()};
}

Answer AnswerReader::skim(const Message& response, Name folded_qname) {
  make_room(size_t{response.count(Section::kAnswer)} + response.count(Section::kAuthority) +
            response.count(Section::kAdditional));
  count_ = chunk_ = used_ = 0;
  Name owner = folded_qname;
  CompressedName last_owner = CompressedName::of_question();
  for (const RawRecord& raw : response.records()) {
    if (raw.type == type::kOpt || raw.type == type::kTsig) continue;
    if (!raw.owner.is_same_pointer(last_owner)) owner = read_owner(raw.owner, folded_qname);
    last_owner = raw.owner;
    records_[count_++] = {owner, raw.type, raw.rclass, raw.ttl, raw.section, raw.data};
  }
  return {response.rcode(), response.has_flag(flag::kAuthenticData), records()};
}

Answer AnswerReader::read(const Message& response, Name folded_qname) {
  Answer answer = skim(response, folded_qname);
  for (Record& record : records()) {
    if (!holds_names(record.type, record.data)) continue;
    const RawRecord raw{
        .message = response.bytes().data(), .type = record.type, .data = record.data};
    record.data = raw.expand_data(room_for(raw.max_expanded_data_size()));
    used_ += record.data.size();
  }
  errors_.clear();
  for_each_option(response.options(), [&](uint16_t code, Bytes data) {
    if (code == option::kExtendedError && data.size() >= 2) {
      errors_.push_back({load_be16(data.data()), data.subspan(2)});
    }
  });
  answer.errors = errors_;
  return answer;
}

Name AnswerReader::read_owner(CompressedName owner, Name folded_qname) {
  if (owner.points_to_question()) return folded_qname;
  uint8_t* out = room_for(kMaxNameSize);
  const Name name = fold_case(owner.expand(out), out);
  if (name == folded_qname) return folded_qname;
  if (count_ > 0 && name == records_[count_ - 1].owner) return records_[count_ - 1].owner;
  used_ += name.size();
  return name;
}

inline uint8_t* AnswerReader::room_for(size_t size) {
  if (used_ + size > kChunkSize) {
    ++chunk_;
    used_ = 0;
  }
  if (chunk_ == chunks_.size()) chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
  return chunks_[chunk_]->data() + used_;
}

}  // namespace dnscachesim::wire
