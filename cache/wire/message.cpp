#include "cache/wire/message.h"

#include <utility>

namespace dnscachesim::wire {
namespace {

constexpr uint16_t kQuestionPointer = 0xC000 | kHeaderSize;
constexpr int kMaxPointersPerName = 127;  // one per label of the longest name

// The place of the first byte that does not start an ordinary label. It may be past the end.
inline size_t skip_labels(Bytes message, size_t at) {
  while (at < message.size() && message[at] - 1U < kMaxLabelSize) at += size_t{1} + message[at];
  return at;
}

// Checks the name at `offset` and moves past it. Pointers may only lead backwards, to a name that
// ends before the part that points to it, so they cannot loop.
inline ParseError check_name(Bytes message, size_t& offset) {
  size_t start = offset;  // of the part in hand
  size_t limit = message.size();
  size_t size = 1;
  for (int pointers = 0;; ++pointers) {
    const size_t end = skip_labels(message.first(limit), start);
    size += end - start;
    if (end < limit && message[end] == 0) {
      if (pointers == 0) offset = end + 1;
      return size <= kMaxNameSize ? ParseError::kNone : ParseError::kBadName;
    }
    if (end < limit && message[end] < kPointerMark) return ParseError::kBadName;
    if (end + 2 > limit) return pointers == 0 ? ParseError::kCutShort : ParseError::kBadName;
    if (pointers == 0) offset = end + 2;
    limit = std::exchange(start, load_be16(&message[end]) & kMaxPointerTarget);
    if (start < kHeaderSize || pointers == kMaxPointersPerName) return ParseError::kBadName;
  }
}

// `message` ends where the record's data does.
[[gnu::noinline]] bool names_fit_shape(Bytes message, size_t offset, DataShape shape) {
  offset += shape.head;
  for (int i = 0; i < shape.strings; ++i) {
    if (offset >= message.size()) return false;
    offset += 1 + message[offset];
  }
  for (int i = 0; i < shape.names; ++i) {
    if (check_name(message, offset) != ParseError::kNone) return false;
  }
  return shape.tail == DataShape::kAnyTail ||
         message.size() - offset == static_cast<size_t>(shape.tail);
}

// What the data of one type and class must be like.
class DataRule {
 public:
  DataRule(uint16_t type, uint16_t rclass)
      : type_(type),
        holds_names_(shape_of(type).names != 0),
        fixed_size_(rclass == kClassIn ? address_size(type) : 0) {}

  bool admits(Bytes message, size_t offset, size_t size) const {
    if (holds_names_)
      return size == 0 || names_fit_shape(message.first(offset + size), offset, shape_of(type_));
    // With no branch, since the type of the next record is hard to predict.
    return fixed_size_ * (size ^ fixed_size_) == 0 || size == 0;
  }

 private:
  uint16_t type_;
  bool holds_names_;
  size_t fixed_size_;  // 0: any
};

}  // namespace

inline void Message::note_opt(size_t fields_at) {
  opt_at_ = static_cast<uint16_t>(fields_at);
  opt_has_extras_ = (data_[fields_at + 4] | load_be16(data_ + fields_at + 8)) != 0;
}

// What follows the answers is mostly nothing, or an OPT record alone.
inline ParseError Message::parse_after_answers(Bytes bytes) {
  constexpr size_t kOptLeadSize = 1 + kRecordFieldsSize;
  const uint32_t authority_and_additional = load_be32(&bytes[8]);
  if (authority_and_additional == 0) return ParseError::kNone;
  const size_t at = size_;
  if (authority_and_additional != 1 || at + kOptLeadSize > bytes.size() || bytes[at] != 0 ||
      load_be16(&bytes[at + 1]) != type::kOpt)
    return parse_records(bytes);
  const size_t end = at + kOptLeadSize + load_be16(&bytes[at + kOptLeadSize - 2]);
  if (end > bytes.size()) return parse_records(bytes);
  note_opt(at + 1);
  counts_[static_cast<size_t>(Section::kAdditional)] = 1;
  size_ = static_cast<uint16_t>(end);
  return ParseError::kNone;
}

ParseError Message::parse(Bytes bytes) {
  if (bytes.size() < kHeaderSize) return ParseError::kCutShort;
  if (bytes.size() > kMaxMessageSize) return ParseError::kTooLong;
  const uint8_t* data = bytes.data();
  *this = {};
  data_ = data;
  id_ = load_be16(data);
  flags_ = load_be16(data + 2);

  // Nothing precedes the first name, so it holds no pointer.
  const size_t name_end = skip_labels(bytes, kHeaderSize) + 1;
  if (load_be16(data + 4) == 0 || name_end + kQuestionFieldsSize > bytes.size() ||
      data[name_end - 1] != 0 || name_end - kHeaderSize > kMaxNameSize) {
    return parse_questions(bytes);
  }
  qtype_ = load_be16(data + name_end);
  qname_size_ = static_cast<uint8_t>(name_end - kHeaderSize);
  size_ = records_at_ = static_cast<uint16_t>(name_end + kQuestionFieldsSize);
  if (load_be16(data + 4) > 1) return parse_questions(bytes);
  if (load_be16(data + 6) != 0) return parse_answer(bytes);
  return parse_after_answers(bytes);
}

// For any message but one with a single sound question.
[[gnu::noinline]] ParseError Message::parse_questions(Bytes bytes) {
  size_t offset = kHeaderSize;
  for (size_t left = load_be16(&bytes[4]); left > 0; --left) {
    if (const ParseError error = check_name(bytes, offset); error != ParseError::kNone)
      return error;
    offset += kQuestionFieldsSize;
    if (offset > bytes.size()) return ParseError::kCutShort;
  }
  size_ = records_at_ = static_cast<uint16_t>(offset);
  return parse_records(bytes);
}

// Takes the first answers for as long as they repeat the question's name, type and class and have
// one TTL. In most responses that is all of them, and only their lengths are left to check.
[[gnu::noinline]] ParseError Message::parse_answer(Bytes bytes) {
  constexpr size_t kSharedSize = 10;  // before the data's length
  constexpr size_t kLeadSize = 12;    // before the data
  const uint8_t* first = bytes.data() + records_at_;
  const uint16_t type = qtype_;
  if (records_at_ + kLeadSize > bytes.size() || load_be16(first) != kQuestionPointer ||
      std::memcmp(first + 2, first - kQuestionFieldsSize, kQuestionFieldsSize) != 0 ||
      type == type::kOpt) {
    return parse_records(bytes);
  }
  const size_t answers = load_be16(&bytes[6]);
  const DataRule rule(type, load_be16(first + 4));
  size_t offset = records_at_;
  size_t count = 0;
  for (; count < answers && offset + kLeadSize <= bytes.size(); ++count) {
    const size_t size = load_be16(&bytes[offset + kSharedSize]);
    if (std::memcmp(&bytes[offset], first, kSharedSize) != 0 ||
        offset + kLeadSize + size > bytes.size() || !rule.admits(bytes, offset + kLeadSize, size)) {
      break;
    }
    offset += kLeadSize + size;
  }
  size_ = static_cast<uint16_t>(offset);
  counts_[0] = static_cast<uint16_t>(count);
  first_ttl_ = load_be32(first + 6);
  has_sole_rrset_ = count > 0;
  return count == answers ? parse_after_answers(bytes) : parse_records(bytes);
}

// Goes on from the records that have been counted.
[[gnu::noinline]] ParseError Message::parse_records(Bytes bytes) {
  for (size_t section = 0; section < counts_.size(); ++section) {
    for (const size_t all = load_be16(&bytes[6 + 2 * section]); counts_[section] < all;
         ++counts_[section]) {
      const ParseError error = parse_record(bytes, section == 0);
      if (error == ParseError::kCutShort && has_flag(flag::kTruncated)) return ParseError::kNone;
      if (error != ParseError::kNone) return error;
    }
  }
  return ParseError::kNone;
}

inline ParseError Message::parse_record(Bytes bytes, bool is_answer) {
  size_t offset = size_;
  if (has_question() && offset + 2 <= bytes.size() &&
      load_be16(&bytes[offset]) == kQuestionPointer) {
    offset += 2;
  } else if (const ParseError error = check_name(bytes, offset); error != ParseError::kNone) {
    return error;
  }
  if (offset + kRecordFieldsSize > bytes.size()) return ParseError::kCutShort;
  const uint8_t* fields = &bytes[offset];
  const uint16_t type = load_be16(fields);
  const size_t size = load_be16(fields + 8);
  const size_t end = offset + kRecordFieldsSize + size;
  if (end > bytes.size()) return ParseError::kCutShort;
  if (!DataRule(type, load_be16(fields + 2)).admits(bytes, end - size, size))
    return ParseError::kBadData;
  if (type == type::kOpt) {
    if (has_edns()) return ParseError::kBadOpt;
    note_opt(offset);
  }
  if (type != type::kOpt || is_answer) has_sole_rrset_ = false;
  size_ = static_cast<uint16_t>(end);
  return ParseError::kNone;
}

std::optional<ClientSubnet> Message::client_subnet() const {
  std::optional<ClientSubnet> subnet;
  for_each_option(options(), [&](uint16_t code, Bytes data) {
    if (code == option::kClientSubnet) subnet = ClientSubnet::parse(data);
  });
  return subnet;
}

}  // namespace dnscachesim::wire
