#include "cache/wire/message.h"

namespace dnscachesim::wire {
namespace {

constexpr uint16_t kQuestionPointer = 0xC000 | kHeaderSize;
constexpr int kMaxPointersPerName = 127;  // one per label of the longest name

// Checks the name at `offset` and moves past it. Pointers may only lead backwards, to a name that
// ends before the part that points to it, so they cannot loop.
inline ParseError check_name(Bytes message, size_t& offset) {
  size_t at = offset;
  size_t part_start = offset;
  size_t limit = message.size();
  size_t size = 1;
  int pointers = 0;
  while (at < limit) {
    const size_t length = message[at];
    if (length == 0) {
      if (pointers == 0) offset = at + 1;
      return size <= kMaxNameSize ? ParseError::kNone : ParseError::kBadName;
    }
    if (length <= kMaxLabelSize) {
      size += 1 + length;
      at += 1 + length;
      continue;
    }
    if (length < kPointerMark) return ParseError::kBadName;
    if (at + 2 > limit) break;
    if (pointers == 0) offset = at + 2;
    at = load_be16(&message[at]) & kMaxPointerTarget;
    if (at < kHeaderSize || ++pointers > kMaxPointersPerName) return ParseError::kBadName;
    limit = part_start;
    part_start = at;
  }
  return pointers == 0 ? ParseError::kCutShort : ParseError::kBadName;
}

// `message` ends where the record's data does.
bool names_fit_shape(Bytes message, size_t offset, DataShape shape) {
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

inline bool data_is_valid(Bytes message, size_t offset, size_t size, uint16_t type,
                          uint16_t rclass) {
  if (size == 0) return true;
  const DataShape shape = shape_of(type);
  if (shape.names != 0) return names_fit_shape(message.first(offset + size), offset, shape);
  // Written without branches, since the type of the next record is hard to predict.
  return address_size(type) * (size ^ address_size(type)) == 0 || rclass != kClassIn;
}

// Moves past up to `most` records that need no checks of their own: they have the same owner
// pointer, type, class and TTL as the valid one at `model`, and data with no names.
inline size_t skip_repeats(Bytes message, const uint8_t* model, size_t most, size_t& offset) {
  constexpr size_t kSharedSize = 10, kLeadSize = 12;
  const uint16_t type = load_be16(model + 2);
  if (shape_of(type).names != 0 || type == type::kOpt) return 0;
  const size_t length_mask =
      address_size(type) != 0 ? 0xFFFF : 0;  // addresses must match in size too
  const size_t model_size = load_be16(model + kSharedSize);
  size_t count = 0;
  for (; count < most && offset + kLeadSize <= message.size(); ++count) {
    const uint8_t* record = &message[offset];
    const size_t size = load_be16(record + kSharedSize);
    if (std::memcmp(record, model, kSharedSize) != 0 || ((size ^ model_size) & length_mask) != 0 ||
        offset + kLeadSize + size > message.size())
      break;
    offset += kLeadSize + size;
  }
  return count;
}

}  // namespace

ParseError Message::parse(Bytes bytes) {
  if (bytes.size() < kHeaderSize) return ParseError::kCutShort;
  if (bytes.size() > kMaxMessageSize) return ParseError::kTooLong;
  *this = {};
  data_ = bytes.data();
  id_ = load_be16(data_);
  flags_ = load_be16(data_ + 2);

  size_t offset = kHeaderSize;
  for (size_t i = 0, questions = load_be16(data_ + 4); i < questions; ++i) {
    if (const ParseError error = check_name(bytes, offset); error != ParseError::kNone)
      return error;
    if (offset + 4 > bytes.size()) return ParseError::kCutShort;
    if (i == 0) {  // nothing precedes it, so it holds no pointer
      qname_size_ = static_cast<uint8_t>(offset - kHeaderSize);
      qtype_ = load_be16(data_ + offset);
    }
    offset += 4;
  }
  size_ = records_at_ = static_cast<uint16_t>(offset);
  if ((load_native<uint32_t>(data_ + 6) | load_native<uint16_t>(data_ + 10)) == 0) {
    return ParseError::kNone;
  }

  const ParseError error = parse_records(bytes);
  return error == ParseError::kCutShort && has_flag(flag::kTruncated) ? ParseError::kNone : error;
}

ParseError Message::parse_records(Bytes bytes) {
  const uint32_t asked = has_question() ? load_be32(data_ + kHeaderSize + qname_size_) : 0;
  bool all_alike = true;
  size_t offset = records_at_;
  for (size_t section = 0; section < counts_.size(); ++section) {
    for (size_t left = load_be16(data_ + 6 + 2 * section); left > 0; --left) {
      const bool owned_by_question = has_question() && offset + 2 <= bytes.size() &&
                                     load_be16(data_ + offset) == kQuestionPointer;
      if (owned_by_question) {
        offset += 2;
      } else if (const ParseError error = check_name(bytes, offset); error != ParseError::kNone) {
        return error;
      }
      if (offset + kRecordFieldsSize > bytes.size()) return ParseError::kCutShort;
      const uint8_t* fields = data_ + offset;
      const uint16_t type = load_be16(fields);
      const size_t size = load_be16(fields + 8);
      offset += kRecordFieldsSize;
      if (offset + size > bytes.size()) return ParseError::kCutShort;
      if (!data_is_valid(bytes, offset, size, type, load_be16(fields + 2)))
        return ParseError::kBadData;

      if (type == type::kOpt) {
        if (has_edns()) return ParseError::kBadOpt;
        opt_at_ = static_cast<uint16_t>(fields - data_);
        if (section == 0) has_sole_rrset_ = all_alike = false;
      } else {
        const uint32_t ttl = load_be32(fields + 4);
        if (counts_[0] == 0) first_ttl_ = ttl;
        all_alike = all_alike && section == 0 && owned_by_question && load_be32(fields) == asked &&
                    ttl == first_ttl_;
        has_sole_rrset_ = all_alike;
      }
      offset += size;
      const size_t repeats =
          owned_by_question ? skip_repeats(bytes, fields - 2, left - 1, offset) : 0;
      left -= repeats;
      size_ = static_cast<uint16_t>(offset);
      counts_[section] += 1 + repeats;
    }
  }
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
