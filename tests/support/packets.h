// Builds DNS messages and the packets that carry them, without the product's writers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dnscachesim::test {

/// Binary data, which `+` joins.
using Data = std::string;

Data big_endian(uint64_t value, int width);
Data little_endian(uint64_t value, int width);
/// Spaces are ignored.
Data hex(std::string_view digits);

constexpr uint16_t kQuery = 0x0100, kResponse = 0x8180;  // recursive
constexpr uint16_t kIterativeQuery = 0x0000, kAuthoritativeResponse = 0x8400;

struct Dns {
  std::string name = "www.example";
  uint16_t flags = kResponse;
  uint16_t id = 1;
  uint16_t type = 16;
  size_t data_size = 4;  ///< of a response's one record
};
Data dns(const Dns& message = {});
/// With the length prefix that TCP needs.
Data framed(const Data& message);

struct Host {
  std::string address;  ///< IPv4 or IPv6
  uint16_t port = 53;
};
inline const Host kServer{"192.0.2.53"}, kClient{"198.51.100.7", 40000};
inline const Host kServer6{"2001:db8::53"}, kClient6{"2001:db8::7", 40000};

/// 4 or 16 bytes.
Data address_of(const Host& host);

/// These give IP packets.
Data ip(const Host& from, const Host& to, uint8_t protocol, const Data& payload);
Data udp(const Host& from, const Host& to, const Data& payload);
constexpr uint8_t kSyn = 0x02, kReset = 0x04, kAck = 0x10;
Data tcp(const Host& from, const Host& to, uint32_t sequence, const Data& payload,
         uint8_t flags = kAck);
/// `size` is a multiple of 8.
std::vector<Data> fragments(const Data& packet, size_t size, uint16_t id = 7);

Data ethernet(uint16_t ether_type, const Data& payload);

struct Encapsulation {
  std::string name;
  uint32_t link_type;
  Data frame;
};
/// `message`, from `kServer` or `kServer6`, in each supported link type and tunnel.
std::vector<Encapsulation> encapsulations(const Data& message);

}  // namespace dnscachesim::test
