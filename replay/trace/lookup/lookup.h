// What a capture shows of one client's question: when it was asked, and what the answer was.
#pragma once

#include <chrono>
#include <span>

#include "cache/base/preload.h"
#include "cache/key.h"
#include "formats/event.h"

namespace dnscachesim::replay {

/// As a time, it counts from the start of the first lookup's second.
using Micros = std::chrono::microseconds;

/// It leaves room to add a TTL.
constexpr Micros kLastTime = std::chrono::seconds(INT32_MAX);

/// How long a client waits for an answer before the lookup counts as failed.
constexpr std::chrono::seconds kClientPatience{5};

/// Longer TTLs count as this one, about 12 days.
constexpr uint32_t kLongestTtl = (1U << 20) - 1;

struct AnswerSummary;

/// Writes at most `cache::kMaxKeySize` bytes to `out`.
inline Bytes encode_question(const wire::Message& message, uint8_t* out) {
  return cache::encode_key({message.qname(), message.qtype(), message.qclass()}, out);
}

/// The trace fills it in, and nothing changes it afterwards. Its first cache line says all that a
/// plain hit needs.
struct alignas(kCacheLine) Lookup {
  /// `response` answers a QUERY, has a question, and is not a zone transfer. `key` is what
  /// `encode_question` gave for it.
  Lookup(const formats::Event& response, Bytes key)
      : question(key, response.message.qname().size()),
        has_plain_key(!response.message.has_flag(wire::flag::kCheckingDisabled) &&
                      (response.message.options().empty() || !response.message.client_subnet())),
        came_over_udp(response.transport == formats::Transport::kUdp),
        event(response) {}

  /// When it was asked. It never runs back from one lookup to the next.
  Micros time() const { return std::chrono::seconds(second) + Micros(micros_in_second); }
  void set_time(Micros time) {
    const auto micros = static_cast<uint64_t>(time.count());
    second = static_cast<uint32_t>(micros / Micros::period::den);
    micros_in_second = micros % Micros::period::den;
  }

  /// Then its wait is that of timeouts, and says nothing of how long answers take.
  bool has_failed() const {
    return event.message.rcode() == wire::rcode::kServFail ||
           Micros(event.wait_micros) > kClientPatience;
  }

  void preload_response() const {
    const Bytes message = event.message.bytes();
    for (size_t at = 0; at < message.size() + kCacheLine / 2; at += 2 * kCacheLine)
      preload_lines<2>(message.data(), wire::kHeaderSize + at);
  }

  [[no_unique_address]] cache::Key question;  ///< of the name, type and class alone
  bool has_plain_key : 1;                     ///< there is no CD bit or client subnet
  bool came_over_udp : 1;
  /// The response was built for a log that has no TTLs: all of its TTLs are the assumed one.
  bool ttl_is_assumed : 1 = false;
  bool ttl_was_lowered : 1 = false;  ///< by the zone, as this very response shows
  bool looks_new : 1 = false;        ///< a hint: one of its RRsets has no history
  bool has_summary : 1 = false;
  bool was_fetched : 1 = false;  ///< by the real cache, as far as `FetchTimes` can tell
  uint32_t second = 0;
  uint64_t micros_in_second : 20 = 0;
  uint64_t zone_lifetime : 20 = 0;  ///< the least of the TTLs that the zones set
  uint64_t fetch_micros : 24 = 0;   ///< what a miss would take; see `FetchTimes`
  formats::Event event;
  /// Of any response but the commonest, which is one whole RRset that answers the question.
  const AnswerSummary* summary = nullptr;
};
static_assert(sizeof(Lookup) == 2 * kCacheLine);

using LookupBatch = std::span<const Lookup>;

}  // namespace dnscachesim::replay
