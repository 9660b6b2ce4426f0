#include "formats/packet/tcp_framer.h"

#include <utility>

#include "cache/wire/message.h"

namespace dnscachesim::formats {
namespace {

constexpr size_t kPrefixSize = 2;
constexpr size_t kShortestQuestion = 5;
constexpr size_t kShortestRecord = 1 + wire::kRecordFieldsSize;
constexpr int kMaxFalseStarts = 16;  // in one search, which keeps it linear

// The message at the front, if all of it is there.
std::optional<Bytes> first_message(Bytes bytes) {
  if (bytes.size() < kPrefixSize) return std::nullopt;
  const size_t size = load_be16(bytes.data());
  if (bytes.size() < kPrefixSize + size) return std::nullopt;
  return bytes.subspan(kPrefixSize, size);
}

bool is_well_formed(Bytes message) {
  return wire::Message().parse(message) == wire::ParseError::kNone;
}

// Whether a prefix and header with one question could start here, as far as the bytes go.
bool may_begin_message(Bytes bytes) {
  if (bytes.size() <= kPrefixSize + wire::kHeaderSize) return true;
  const uint8_t* header = &bytes[kPrefixSize];
  const size_t records =
      size_t{load_be16(header + 6)} + load_be16(header + 8) + load_be16(header + 10);
  return load_be16(header + 4) == 1 && header[wire::kHeaderSize] <= wire::kMaxLabelSize &&
         load_be16(bytes.data()) >=
             wire::kHeaderSize + kShortestQuestion + records * kShortestRecord;
}

}  // namespace

bool TcpFramer::holds_whole_messages(Bytes bytes) {
  while (const std::optional<Bytes> message = first_message(bytes)) {
    if (!may_begin_message(bytes) || !is_well_formed(*message)) return false;
    bytes = bytes.subspan(kPrefixSize + message->size());
  }
  return bytes.empty();
}

void TcpFramer::feed(Bytes bytes, const Deliver& deliver) {
  // A false start that waits for its end must not hold back a true one.
  if (!in_step_ && !pending_.empty() && !bytes.empty() && holds_whole_messages(bytes)) {
    lost_bytes_ = interrupt(deliver);
  }
  if (pending_.empty()) {
    const Bytes rest = drain(bytes, true, deliver);
    pending_.assign(rest.begin(), rest.end());
    return;
  }
  pending_.insert(pending_.end(), bytes.begin(), bytes.end());
  const Bytes rest = drain(pending_, true, deliver);
  if (rest.size() < pending_.size()) pending_ = std::vector(rest.begin(), rest.end());
}

bool TcpFramer::interrupt(const Deliver& deliver) {
  if (!drain(pending_, false, deliver).empty()) lost_bytes_ = true;
  pending_ = std::vector<uint8_t>();
  in_step_ = false;
  return std::exchange(lost_bytes_, false);
}

// Delivers every whole message, and returns what is left.
Bytes TcpFramer::drain(Bytes bytes, bool more_may_come, const Deliver& deliver) {
  if (!in_step_) bytes = search(bytes, more_may_come);
  if (!in_step_) return bytes;
  while (const std::optional<Bytes> message = first_message(bytes)) {
    deliver(*message);
    bytes = bytes.subspan(kPrefixSize + message->size());
  }
  return bytes;
}

// Drops bytes up to a well-formed message, or up to what may yet turn out to be one.
Bytes TcpFramer::search(Bytes bytes, bool more_may_come) {
  for (int false_starts = 0; !bytes.empty(); bytes = bytes.subspan(1), lost_bytes_ = true) {
    if (!may_begin_message(bytes) || false_starts == kMaxFalseStarts) continue;
    const std::optional<Bytes> message = first_message(bytes);
    in_step_ = message && is_well_formed(*message);
    if (in_step_ || (!message && more_may_come)) break;
    if (message) ++false_starts;
  }
  return bytes;
}

}  // namespace dnscachesim::formats
