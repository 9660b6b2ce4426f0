#include "formats/packet/tcp.h"

#include <algorithm>

namespace dnscachesim::formats {
namespace {

// A segment further than this from the expected one belongs to a new connection on the same ports.
constexpr int64_t kMaxDistance = int64_t{1} << 24;
constexpr size_t kEarlyOverhead = 96;  // a node of the map

int64_t size_of(Bytes bytes) {
  return static_cast<int64_t>(bytes.size());
}

Bytes slice(Bytes bytes, int64_t begin, int64_t end) {
  return bytes.subspan(static_cast<size_t>(begin), static_cast<size_t>(end - begin));
}

}  // namespace

void TcpReassembler::add(const FlowKey& key, const TcpSegment& segment) {
  const bool has_data = !segment.payload.empty() || segment.cut_bytes > 0;
  if (!has_data) skipped_.add(Skip::kTcpControl);
  if (!has_data && !segment.syn) return;
  while (bytes_held_ > kMaxBytes || streams_.size() >= kMaxStreams) make_room(segment.time_ns);

  Stream& stream = streams_.touch(key);
  stream.key = key;
  bytes_held_ -= stream.footprint();
  const int64_t position = locate(stream, segment);
  if (has_data) place(stream, position, segment);
  while (!stream.early.empty() &&
         (stream.early.size() > kMaxEarlySegments ||
          segment.time_ns - stream.early.begin()->second.time_ns > kGapTimeoutNs)) {
    skip_to(stream, stream.early.begin()->first);
    catch_up(stream);
  }
  bytes_held_ += stream.footprint();
}

void TcpReassembler::finish() {
  while (streams_.size() > 0) evict_oldest();
}

// The position of the segment's payload. Starts the stream afresh if the connection is new.
int64_t TcpReassembler::locate(Stream& stream, const TcpSegment& segment) {
  const uint32_t sequence = segment.sequence + (segment.syn ? 1 : 0);
  const int64_t distance = static_cast<int32_t>(sequence - static_cast<uint32_t>(stream.next));
  const int64_t position = stream.next + distance;
  const bool is_repeated_syn =
      position == stream.first && segment.time_ns - stream.time_ns <= kGapTimeoutNs;
  if (stream.started && (segment.syn ? is_repeated_syn : std::abs(distance) <= kMaxDistance))
    return position;
  flush(stream);
  stream = {.key = stream.key,
            .started = true,
            .first = sequence,
            .next = sequence,
            .time_ns = segment.time_ns};
  if (segment.syn) stream.framer.expect_message();
  return sequence;
}

void TcpReassembler::place(Stream& stream, int64_t position, const TcpSegment& segment) {
  const int64_t end = position + size_of(segment.payload) + static_cast<int64_t>(segment.cut_bytes);
  if (segment.cut_bytes > 0) skipped_.add(Skip::kCutBySnapLength);
  if (position > stream.next) {
    hold(stream, position, segment);
  } else if (end > stream.next) {
    stream.time_ns = segment.time_ns;
    feed(stream, position, segment.payload);
    if (segment.cut_bytes > 0) skip_to(stream, end);
    catch_up(stream);
  } else if (end <= stream.first &&
             deliver_if_whole(stream.key, segment.time_ns, segment.payload)) {
    stream.first = position;  // the capture began with a later segment
  } else {
    skipped_.add(Skip::kTcpRetransmission);
  }
}

// Keeps the parts of an early segment that no other covers, so that no message is delivered twice.
void TcpReassembler::hold(Stream& stream, int64_t position, const TcpSegment& segment) {
  const int64_t end = position + size_of(segment.payload);
  bool is_repeat = true;
  for (int64_t at = position; at < end;) {
    const auto after = stream.early.upper_bound(at);
    if (after != stream.early.begin()) at = std::max(at, std::prev(after)->second.end);
    const int64_t stop = after == stream.early.end() ? end : std::min(end, after->first);
    if (at >= stop) continue;
    const Bytes part = slice(segment.payload, at - position, stop - position);
    Early& early = stream.early[at] = {.time_ns = segment.time_ns, .end = stop};
    if (!deliver_if_whole(stream.key, segment.time_ns, part))
      early.undelivered.assign(part.begin(), part.end());
    stream.early_bytes += kEarlyOverhead + early.undelivered.size();
    is_repeat = false;
    at = stop;
  }
  if (is_repeat) skipped_.add(Skip::kTcpRetransmission);
}

bool TcpReassembler::deliver_if_whole(const FlowKey& key, int64_t time_ns, Bytes bytes) {
  if (!TcpFramer::holds_whole_messages(bytes)) return false;
  TcpFramer().feed(bytes, [&](Bytes message) { deliver_(key, time_ns, message); });
  return true;
}

// Passes on the part of `bytes` that is new. `position` is at most `stream.next`.
void TcpReassembler::feed(Stream& stream, int64_t position, Bytes bytes) {
  const int64_t end = position + size_of(bytes);
  while (stream.next < end) {
    // A retransmission may span early segments, whose messages may have been delivered.
    const int64_t stop = stream.early.empty() ? end : std::min(end, stream.early.begin()->first);
    stream.framer.feed(slice(bytes, stream.next - position, stop - position), deliver_from(stream));
    stream.next = stop;
    catch_up(stream);
  }
}

// Takes in the early segments whose turn has come.
void TcpReassembler::catch_up(Stream& stream) {
  while (!stream.early.empty() && stream.early.begin()->first <= stream.next) {
    const auto node = stream.early.extract(stream.early.begin());
    const Early& early = node.mapped();
    stream.early_bytes -= kEarlyOverhead + early.undelivered.size();
    const int64_t end = early.end;
    if (end <= stream.next) continue;
    stream.time_ns = std::max(stream.time_ns, early.time_ns);
    if (early.undelivered.empty()) {
      skip_to(stream, end);
      stream.framer.expect_message();
    } else {
      stream.framer.feed(Bytes(early.undelivered).last(static_cast<size_t>(end - stream.next)),
                         deliver_from(stream));
      stream.next = end;
    }
  }
}

void TcpReassembler::skip_to(Stream& stream, int64_t position) {
  if (stream.framer.interrupt(deliver_from(stream))) skipped_.add(Skip::kTcpIncomplete);
  stream.next = std::max(stream.next, position);
}

void TcpReassembler::flush(Stream& stream) {
  while (!stream.early.empty()) {
    skip_to(stream, stream.early.begin()->first);
    catch_up(stream);
  }
  skip_to(stream, stream.next);
}

// A message that has been stuck for long was lost anyway.
void TcpReassembler::make_room(int64_t now_ns) {
  const bool is_under_way = now_ns - streams_.oldest().second.time_ns <= kGapTimeoutNs;
  const uint64_t lost_before = skipped_[Skip::kTcpIncomplete];
  evict_oldest();
  if (is_under_way) lost_to_limits_ += skipped_[Skip::kTcpIncomplete] - lost_before;
}

void TcpReassembler::evict_oldest() {
  auto& [key, stream] = streams_.oldest();
  bytes_held_ -= stream.footprint();
  flush(stream);
  streams_.erase(key);
}

TcpFramer::Deliver TcpReassembler::deliver_from(const Stream& stream) const {
  return [this, &stream](Bytes message) { deliver_(stream.key, stream.time_ns, message); };
}

}  // namespace dnscachesim::formats
