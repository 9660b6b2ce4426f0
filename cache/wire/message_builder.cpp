#include "cache/wire/message_builder.h"

#include <algorithm>

namespace dnscachesim::wire {
namespace {

constexpr size_t kQuestionCountAt = 4;
constexpr size_t kAnswerCountAt = 6;
constexpr uint16_t kPointerBits = 0xC000;

// A record is written first and measured afterwards, so the largest one must fit past the limit.
constexpr size_t kBufferSize = 2 * kMaxMessageSize + 4 * kMaxNameSize;

}  // namespace

MessageBuilder::MessageBuilder() : buffer_(kBufferSize) {
  suffixes_.reserve(kMaxPointerTarget / 2 + 1);
}

void MessageBuilder::begin(uint16_t id, uint16_t flags) {
  std::fill_n(put_be16(put_be16(buffer_.data(), id), flags), 8, 0);
  size_ = kHeaderSize;
  limit_ = kMaxMessageSize;
  suffixes_.clear();
  question_is_remembered_ = true;
}

void MessageBuilder::add_question(Name name, uint16_t type, uint16_t qclass) {
  put_be16(put_be16(put_bytes(&buffer_[size_], name.bytes()), type), qclass);
  size_ += name.size() + 4;
  count_in(kQuestionCountAt);
  question_is_remembered_ = false;
}

bool MessageBuilder::add(const Record& record) {
  const size_t suffixes_before = suffixes_.size();
  return finish_record(put_name(&buffer_[size_], record.owner), record, suffixes_before);
}

bool MessageBuilder::add_for_question(const Record& record) {
  if (buffer_[kHeaderSize] == 0) {  // the root is shorter than a pointer to it
    buffer_[size_] = 0;
    return finish_record(&buffer_[size_ + 1], record, suffixes_.size());
  }
  uint8_t* fields = put_be16(&buffer_[size_], kPointerBits | kHeaderSize);
  return finish_record(fields, record, suffixes_.size());
}

bool MessageBuilder::add_opt(uint16_t udp_size, bool dnssec_ok, uint16_t rcode) {
  const uint32_t ttl = uint32_t{rcode} >> 4 << 24 | (dnssec_ok ? kDnssecOkBit : 0);
  const Record opt{
      .type = type::kOpt, .rclass = udp_size, .ttl = ttl, .section = Section::kAdditional};
  buffer_[size_] = 0;
  if (!finish_record(&buffer_[size_ + 1], opt, suffixes_.size())) return false;
  opt_length_at_ = size_ - 2;
  return true;
}

bool MessageBuilder::add_option(uint16_t code, Bytes data) {
  return add_option_parts(code, data, {});
}

bool MessageBuilder::add_extended_error(const ExtendedError& error) {
  std::array<uint8_t, 2> code{};
  put_be16(code.data(), error.code);
  return add_option_parts(option::kExtendedError, code, error.text);
}

bool MessageBuilder::add_option_parts(uint16_t code, Bytes head, Bytes rest) {
  const size_t size = head.size() + rest.size();
  if (size_ + 4 + size > limit_) return false;
  uint8_t* data = put_be16(put_be16(&buffer_[size_], code), static_cast<uint16_t>(size));
  put_bytes(put_bytes(data, head), rest);
  size_ += 4 + size;
  put_be16(&buffer_[opt_length_at_], static_cast<uint16_t>(size_ - opt_length_at_ - 2));
  return true;
}

MessageBuilder::Mark MessageBuilder::mark() const {
  Mark mark{.size = size_, .suffixes = suffixes_.size()};
  std::copy_n(buffer_.begin(), kHeaderSize, mark.header.begin());
  return mark;
}

void MessageBuilder::rewind(const Mark& mark) {
  size_ = mark.size;
  suffixes_.resize(mark.suffixes);
  if (suffixes_.empty()) question_is_remembered_ = load_be16(&buffer_[kQuestionCountAt]) == 0;
  std::ranges::copy(mark.header, buffer_.begin());
}

bool MessageBuilder::finish_record(uint8_t* fields, const Record& record, size_t suffixes_before) {
  if (record.data.size() <= kMaxMessageSize) {
    uint8_t* data = fields + kRecordFieldsSize;
    const uint8_t* end = put_data(data, record);
    if (const auto size = static_cast<size_t>(end - buffer_.data()); size <= limit_) {
      uint8_t* length =
          put_be32(put_be16(put_be16(fields, record.type), record.rclass), record.ttl);
      put_be16(length, static_cast<uint16_t>(end - data));
      size_ = size;
      count_in(kAnswerCountAt + 2 * static_cast<size_t>(record.section));
      return true;
    }
  }
  Mark before = mark();
  before.suffixes = suffixes_before;
  rewind(before);
  return false;
}

uint8_t* MessageBuilder::put_data(uint8_t* out, const Record& record) {
  const DataShape shape = shape_of(record.type);
  if (!shape.compressible || record.data.empty()) return put_bytes(out, record.data);
  out = put_bytes(out, record.data.first(shape.head));
  Bytes rest = record.data.subspan(shape.head);
  for (int i = 0; i < shape.names; ++i) {
    const Name name = Name::at(rest.data());
    out = put_name(out, name);
    rest = rest.subspan(name.size());
  }
  return put_bytes(out, rest);
}

uint8_t* MessageBuilder::put_name(uint8_t* out, Name name) {
  if (!question_is_remembered_) {
    const Name question = Name::at(&buffer_[kHeaderSize]);
    remember_suffixes(kHeaderSize, question, question.size() - 1);
    question_is_remembered_ = true;
  }
  Name rest = name;
  const Suffix* known = nullptr;
  while (!rest.is_root() && (known = find_suffix(rest)) == nullptr) rest = rest.parent();

  const size_t written = name.size() - rest.size();
  uint8_t* end = put_bytes(out, name.bytes().first(written));
  if (known != nullptr) {
    end = put_be16(end, kPointerBits | known->offset);
  } else {
    *end++ = 0;
  }
  remember_suffixes(static_cast<size_t>(out - buffer_.data()), name, written);
  return end;
}

const MessageBuilder::Suffix* MessageBuilder::find_suffix(Name name) const {
  for (const Suffix& suffix : suffixes_) {
    const uint8_t* first = &buffer_[suffix.offset];
    if (suffix.size != name.size() || *first != *name.data()) continue;
    NameBuffer expanded;
    if (equal_ignoring_case(name, CompressedName(buffer_.data(), first).expand(expanded.data()))) {
      return &suffix;
    }
  }
  return nullptr;
}

// The first `written` bytes of `name` stand at `offset`.
void MessageBuilder::remember_suffixes(size_t offset, Name name, size_t written) {
  for (size_t at = 0; at < written && offset + at <= kMaxPointerTarget; at += 1 + name.data()[at]) {
    suffixes_.push_back(
        {static_cast<uint16_t>(offset + at), static_cast<uint8_t>(name.size() - at)});
  }
}

void MessageBuilder::count_in(size_t header_offset) {
  put_be16(&buffer_[header_offset], static_cast<uint16_t>(load_be16(&buffer_[header_offset]) + 1));
}

}  // namespace dnscachesim::wire
