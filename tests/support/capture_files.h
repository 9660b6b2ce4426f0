// Builds pcap, pcapng and dnstap files, and reads them back through the product's readers.
#pragma once

#include <optional>

#include "formats/input/byte_stream.h"
#include "formats/reader.h"
#include "support/packets.h"

namespace dnscachesim::test {

constexpr int64_t kSecond = 1'000'000'000;
constexpr int64_t kStart = 1'700'000'000 * kSecond;

struct Packet {
  Data bytes;
  int64_t time_ns = kStart;
};

struct PcapForm {
  uint32_t link_type = 101;  ///< raw IP
  bool big_endian = false;
  bool nanoseconds = false;
  size_t snap_length = 262144;
};
Data pcap(const std::vector<Packet>& packets, const PcapForm& form = {});

/// The blocks of one section.
struct Pcapng {
  bool is_big_endian = false;

  Data number(uint64_t value, int width) const;
  Data option(uint16_t code, const Data& value) const;
  Data block(uint32_t type, const Data& body) const;
  Data section() const;
  Data interface(uint16_t link_type, const Data& options = {}) const;
  Data packet(uint32_t interface, uint64_t ticks, const Data& bytes) const;
};

constexpr int kAuthResponse = 2, kResolverResponse = 4, kClientQuery = 5, kClientResponse = 6;

/// Whatever is 0 or empty is left out of the frame.
struct Tap {
  Data message = dns();
  int type = kClientResponse;
  int64_t time_ns = kStart;
  std::string identity;
  std::optional<Host> client = kClient;
};
Data dnstap_frame(const Tap& tap = {});
Data dnstap_start(const std::string& content_type = "protobuf:dnstap.Dnstap");
Data dnstap_stop();

struct ReadMessage {
  Data bytes;
  int64_t time_ns = 0;
  std::string client;  ///< `address#port`
  std::string server;
  formats::Transport transport{};
  formats::Side side{};

  bool operator==(const ReadMessage&) const = default;
};

struct Reading {
  std::vector<ReadMessage> messages;
  formats::ReadLog log;

  std::vector<Data> bytes() const;
};

/// Reads `file` under the name "input".
Reading read_capture(const Data& file, const formats::ReadOptions& options = {},
                     size_t block_size = formats::ByteStream::kMaxContiguous);

}  // namespace dnscachesim::test
