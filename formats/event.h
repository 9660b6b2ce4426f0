// What every reader yields: validated DNS messages with their time and endpoints, in batches.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cache/base/preload.h"
#include "cache/wire/message.h"

namespace dnscachesim::formats {

/// IPv4 addresses are mapped into IPv6 (RFC 4291 §2.5.5.2). All zeroes means unknown.
struct Address {
  std::array<uint8_t, 16> octets{};

  /// From 4 or 16 bytes; any other length gives the unknown address.
  static Address from_bytes(Bytes bytes) {
    Address address;
    if (bytes.size() == 4) {
      // One store: a load of the whole address would stall on several narrow ones.
      using Words [[gnu::vector_size(16)]] = uint32_t;
      constexpr auto kMapped = std::bit_cast<uint32_t>(std::array<uint8_t, 4>{0, 0, 0xFF, 0xFF});
      const Words words{0, 0, kMapped, load_native<uint32_t>(bytes.data())};
      std::memcpy(address.octets.data(), &words, sizeof words);
    } else if (bytes.size() == 16) {
      std::memcpy(address.octets.data(), bytes.data(), 16);
    }
    return address;
  }
  static std::optional<Address> from_text(std::string_view text);

  bool is_ipv4() const {
    return load_native<uint64_t>(octets.data()) == 0 && load_be32(&octets[8]) == 0xFFFF;
  }
  /// 4 or 16 bytes.
  Bytes bytes() const { return Bytes(octets).subspan(is_ipv4() ? 12 : 0); }
  std::string to_text() const;

  friend bool operator==(const Address& a, const Address& b) {
    return std::memcmp(a.octets.data(), b.octets.data(), a.octets.size()) == 0;
  }
  friend auto operator<=>(const Address&, const Address&) = default;  // NOLINT(*-use-nullptr)
};

/// `kStream` is TCP, DoT or DoQ.
enum class Transport : uint8_t { kUnknown, kUdp, kStream, kHttps };

/// Such transports never truncate.
constexpr bool is_stream(Transport transport) {
  return transport == Transport::kStream || transport == Transport::kHttps;
}

/// Which side of a resolver an exchange is on, where the input says so (dnstap and logs do).
enum class Side : uint8_t { kUnknown, kClient, kUpstream, kAuthoritative, kOther };

constexpr const char* side_name(Side side) {
  return std::array{"unknown", "client", "upstream", "authoritative",
                    "other"}[static_cast<size_t>(side)];
}

/// How much of the message is fact. A log's reader builds a message from what its line holds.
enum class Detail : uint8_t {
  kCaptured,  ///< the bytes that were sent
  kTtls,      ///< question, rcode, records and TTLs; a negative answer may lack its SOA
  kAliases,   ///< the same, but the records that the aliases lead to, if any, are not logged
  kRecords,   ///< question, rcode and records; TTLs are 0
  kRcode,     ///< question and rcode
  kQuestion,  ///< the question alone
};

/// What a log says that the real cache did.
enum class LoggedOutcome : uint8_t { kUnknown, kHit, kMiss };

constexpr int64_t kNanosPerSecond = 1'000'000'000;

/// Times lie between 1970 and this second, in 2242, so that differences cannot overflow.
constexpr uint64_t kLastSecond = (uint64_t{1} << 33) - 1;

constexpr int64_t to_time_ns(uint64_t seconds, uint32_t nanoseconds) {
  return static_cast<int64_t>(seconds < kLastSecond ? seconds : kLastSecond) * kNanosPerSecond +
         nanoseconds;
}

/// Longer waits count as this one, nearly 17 seconds.
constexpr uint32_t kLongestWaitMicros = (1U << 24) - 1;

constexpr uint32_t to_wait_micros(int64_t nanoseconds) {
  return static_cast<uint32_t>(
      std::clamp<int64_t>((nanoseconds + 500) / 1000, 0, kLongestWaitMicros));
}

struct Event {
  int64_t time_ns = 0;  ///< since 1970, UTC
  wire::Message message;
  Address client;  ///< the host that asks, for queries and responses alike
  Address server;
  uint32_t wait_micros = 0;  ///< on a response: since its query; 0 if that is not known
  uint16_t client_port = 0;
  uint16_t server_port = 0;
  Transport transport = Transport::kUnknown;
  Side side = Side::kUnknown;
  Detail detail = Detail::kCaptured;
  LoggedOutcome logged_outcome = LoggedOutcome::kUnknown;
  /// On a query: its log records no responses, so the query itself stands for the lookup.
  bool stands_for_lookup = false;
  bool has_time_of_query = false;  ///< on a response: its log gives that in place of its own
  bool query_has_ad_bit = false;   ///< on a response that was matched with its query
  bool has_assumed_scope = false;  ///< on a response whose log gives a client subnet and no scope

  int64_t query_time_ns() const {
    return has_time_of_query ? time_ns : time_ns - int64_t{wait_micros} * 1000;
  }
};

/// Events, and everything that their messages borrow. Reused, so that reading allocates nothing.
class Batch {
 public:
  /// Readers stop filling a batch once it holds this many events.
  static constexpr size_t kTargetSize = 512;

  std::vector<Event> events;

  bool full() const { return events.size() >= kTargetSize; }

  /// Appends a blank event. Plain `emplace_back` zeroes one with a string instruction, which on
  /// x86-64 takes as long as decoding a packet; a copy that the compiler cannot see into does not.
  Event& add() {
    Event& event = events.emplace_back(kBlank);
    preload_lines_to_write<2>(&event, 16 * sizeof(Event));  // another core may have had them last
    return event;
  }

  /// Keeps a block of input alive for the events that are appended next. Where DNS is sparse,
  /// earlier events are detached, so that a few messages never pin much input.
  void retain(const std::shared_ptr<const void>& block) {
    if (!blocks_.empty() && blocks_.back() == block) return;
    if (blocks_.size() == kMaxBlocks) detach();
    blocks_.push_back(block);
  }

  /// Moves the messages of all events into the batch, and lets go of the blocks.
  void detach();

  /// A copy that lasts until `clear`, for a message that was reassembled or built.
  Bytes keep(Bytes message);

  void clear();

 private:
  static constexpr size_t kMaxBlocks = 2;
  static const Event kBlank;

  std::vector<std::shared_ptr<const void>> blocks_;
  std::vector<std::vector<uint8_t>> copies_;  // each stays within its first capacity
  size_t current_copy_ = 0;
  size_t detached_ = 0;  // events before this one borrow no block
};

}  // namespace dnscachesim::formats
