#include "cache/layout/packed_encoder.h"

#include <algorithm>

#include "cache/layout/packed_format.h"

namespace dnscachesim::cache::packed {
namespace {

using wire::Record;

constexpr size_t kMaxSuffixes = 1024;  // bounds the search in answers with thousands of names
constexpr size_t kMaxFraming = 16;     // of a record or error, beyond its owner and data

constexpr size_t kLargestPlainData = 512;

bool needs_status(const wire::Answer& answer) {
  return answer.rcode != wire::rcode::kNoError || answer.authentic_data || !answer.errors.empty() ||
         answer.records.empty();
}

bool has_usual_form(const Record& record) {
  if (const size_t size = address_size(record.type); size != 0) return record.data.size() == size;
  return wire::shape_of(record.type).names == 0 || !record.data.empty();
}

bool share_a_run(const Record& a, const Record& b) {
  return a.type == b.type && a.rclass == b.rclass && a.ttl == b.ttl && a.section == b.section &&
         a.owner == b.owner &&
         (a.data.size() == b.data.size() || has_usual_form(a) == has_usual_form(b));
}

}  // namespace

Encoder::Encoder() : buffer_(kMaxKeySize + kCountMask * (kMaxFraming + kLargestPlainData)) {}

Bytes Encoder::encode(const Key& key, const wire::Answer& answer) {
  if (!put_plain(key, answer)) put_any(key, answer);
  return {buffer_.data(), out_};
}

// The same bytes as `put_any` writes for one short run with no status, details or names, which is
// most answers. False for any other.
bool Encoder::put_plain(const Key& key, const wire::Answer& answer) {
  const KeyFields question = key.fields();
  const size_t count = answer.records.size();
  if (needs_status(answer) || count > kCountMask || wire::shape_of(question.type).names != 0)
    return false;
  const size_t fixed_size = address_size(question.type);
  const uint32_t ttl = answer.records.front().ttl;
  uint8_t* out = put_bytes(buffer_.data(), key.bytes());
  *out++ = static_cast<uint8_t>(kLast | count);
  for (const Record& record : answer.records) {
    const size_t size = record.data.size();
    if (record.owner.data() != question.name.data() || record.type != question.type ||
        record.rclass != question.rclass || record.ttl != ttl ||
        record.section != wire::Section::kAnswer || size > kLargestPlainData ||
        fixed_size * (size ^ fixed_size) != 0) {
      return false;
    }
    out = put_bytes(fixed_size == 0 ? put_varint(out, size) : out, record.data);
  }
  out_ = out;
  return true;
}

void Encoder::put_any(const Key& key, const wire::Answer& answer) {
  size_t most_bytes = kMaxKeySize + kMaxFraming;
  uint32_t least_ttl = ~uint32_t{0};
  for (const Record& record : answer.records) {
    most_bytes += kMaxFraming + record.owner.size() + record.data.size();
    least_ttl = std::min(least_ttl, record.ttl);
  }
  for (const wire::ExtendedError& error : answer.errors)
    most_bytes += kMaxFraming + error.text.size();
  if (buffer_.size() < most_bytes) buffer_.resize(most_bytes);

  question_ = key.fields();
  suffixes_.clear();
  out_ = put_bytes(buffer_.data(), key.bytes());
  if (needs_status(answer)) put_status(answer);
  for (std::span<const Record> rest = answer.records; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && count < kCountMask && share_a_run(rest[0], rest[count])) ++count;
    put_run(rest.first(count), count == rest.size(), least_ttl);
    rest = rest.subspan(count);
  }
}

void Encoder::put_status(const wire::Answer& answer) {
  *out_++ = answer.records.empty() ? kLast : 0;
  out_ = put_varint(out_, size_t{answer.rcode} << 1 | size_t{answer.authentic_data});
  out_ = put_varint(out_, answer.errors.size());
  for (const wire::ExtendedError& error : answer.errors) {
    out_ = put_bytes(put_varint(put_varint(out_, error.code), error.text.size()), error.text);
  }
}

void Encoder::put_run(std::span<const Record> run, bool is_last, uint32_t least_ttl) {
  const Record& first = run.front();
  const auto details = static_cast<uint8_t>(
      static_cast<uint8_t>(first.section) | (first.owner == question_.name ? 0 : kHasOwner) |
      (first.type == question_.type ? 0 : kHasType) |
      (first.rclass == question_.rclass ? 0 : kHasClass) | (first.ttl == least_ttl ? 0 : kHasTtl) |
      (has_usual_form(first) ? 0 : kRaw));
  *out_++ =
      static_cast<uint8_t>((is_last ? kLast : 0) | (details != 0 ? kHasDetails : 0) | run.size());
  if (details != 0) *out_++ = details;
  if ((details & kHasOwner) != 0) put_name(first.owner);
  if ((details & kHasType) != 0) out_ = put_varint(out_, first.type);
  if ((details & kHasClass) != 0) out_ = put_varint(out_, first.rclass);
  if ((details & kHasTtl) != 0) out_ = put_varint(out_, first.ttl - least_ttl);

  const bool is_raw = (details & kRaw) != 0;
  for (const Record& record : run) {
    if (!is_raw && wire::shape_of(first.type).names != 0) {
      put_data_with_names(record);
      continue;
    }
    if (is_raw || address_size(first.type) == 0) out_ = put_varint(out_, record.data.size());
    out_ = put_bytes(out_, record.data);
  }
}

void Encoder::put_data_with_names(const Record& record) {
  const wire::DataShape shape = wire::shape_of(record.type);
  const size_t head_size = wire::first_name_offset(shape, record.data.data());
  out_ = put_bytes(out_, record.data.first(head_size));
  Bytes rest = record.data.subspan(head_size);
  for (int i = 0; i < shape.names; ++i) {
    const wire::Name name = wire::Name::at(rest.data());
    put_name(name);
    rest = rest.subspan(name.size());
  }
  if (shape.tail == wire::DataShape::kAnyTail) out_ = put_varint(out_, rest.size());
  out_ = put_bytes(out_, rest);
}

void Encoder::put_name(wire::Name name) {
  if (suffixes_.empty()) remember_suffixes(question_.name, question_.name.size() - 1, 0);
  wire::Name rest = name;
  auto known = suffixes_.end();
  for (; !rest.is_root(); rest = rest.parent()) {
    known = std::ranges::find(suffixes_, rest, &Suffix::name);
    if (known != suffixes_.end()) break;
  }
  const auto offset = static_cast<size_t>(out_ - buffer_.data());
  const size_t written = name.size() - rest.size();
  out_ = put_bytes(out_, name.bytes().first(written));
  if (known == suffixes_.end()) {
    *out_++ = 0;
  } else if (known->offset < kShortPointerRange) {
    *out_++ = static_cast<uint8_t>(kShortPointer + known->offset);
  } else {
    out_ = put_be16(out_, wire::kPointerMark << 8 | known->offset);
  }
  remember_suffixes(name, written, offset);
}

// The first `written` bytes of `name` stand at `offset`.
void Encoder::remember_suffixes(wire::Name name, size_t written, size_t offset) {
  for (wire::Name rest = name; name.size() - rest.size() < written; rest = rest.parent()) {
    const size_t at = offset + name.size() - rest.size();
    if (at > wire::kMaxPointerTarget || suffixes_.size() == kMaxSuffixes) return;
    suffixes_.push_back({rest, static_cast<uint16_t>(at)});
  }
}

}  // namespace dnscachesim::cache::packed
