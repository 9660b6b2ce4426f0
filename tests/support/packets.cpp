#include "support/packets.h"

#include <arpa/inet.h>

#include <algorithm>
#include <sstream>

namespace dnscachesim::test {

Data little_endian(uint64_t value, int width) {
  Data data;
  for (int i = 0; i < width; ++i) data += static_cast<char>(value >> (8 * i));
  return data;
}

Data big_endian(uint64_t value, int width) {
  const Data reversed = little_endian(value, width);
  return {reversed.rbegin(), reversed.rend()};
}

Data hex(std::string_view digits) {
  std::string bare(digits);
  std::erase(bare, ' ');
  Data data;
  for (size_t i = 0; i < bare.size(); i += 2)
    data += static_cast<char>(std::stoi(bare.substr(i, 2), nullptr, 16));
  return data;
}

Data dns(const Dns& message) {
  const bool is_response = (message.flags & 0x8000) != 0;
  Data data = big_endian(message.id, 2) + big_endian(message.flags, 2) +
              hex(is_response ? "0001 0001 0000 0000" : "0001 0000 0000 0000");
  std::istringstream labels(message.name);
  for (std::string label; std::getline(labels, label, '.');)
    data += static_cast<char>(label.size()) + label;
  const Data type_and_class = big_endian(message.type, 2) + hex("0001");
  data += '\0' + type_and_class;
  if (!is_response) return data;
  return data + hex("c00c") + type_and_class + big_endian(300, 4) +
         framed(Data(message.data_size, '\3'));
}

Data framed(const Data& message) {
  return big_endian(message.size(), 2) + message;
}

Data address_of(const Host& host) {
  const bool ipv6 = host.address.find(':') != std::string::npos;
  Data bytes(ipv6 ? 16 : 4, '\0');
  inet_pton(ipv6 ? AF_INET6 : AF_INET, host.address.c_str(), bytes.data());
  return bytes;
}

Data ip(const Host& from, const Host& to, uint8_t protocol, const Data& payload) {
  const Data rest = address_of(from) + address_of(to) + payload;
  if (address_of(from).size() == 16) {
    return hex("60000000") + big_endian(payload.size(), 2) + big_endian(protocol, 1) + hex("40") +
           rest;
  }
  return hex("4500") + big_endian(20 + payload.size(), 2) + hex("0000 0000 40") +
         big_endian(protocol, 1) + hex("0000") + rest;
}

Data udp(const Host& from, const Host& to, const Data& payload) {
  return ip(from, to, IPPROTO_UDP,
            big_endian(from.port, 2) + big_endian(to.port, 2) + big_endian(8 + payload.size(), 2) +
                hex("0000") + payload);
}

Data tcp(const Host& from, const Host& to, uint32_t sequence, const Data& payload, uint8_t flags) {
  return ip(from, to, IPPROTO_TCP,
            big_endian(from.port, 2) + big_endian(to.port, 2) + big_endian(sequence, 4) +
                hex("00000000 50") + big_endian(flags, 1) + hex("ffff 0000 0000") + payload);
}

std::vector<Data> fragments(const Data& packet, size_t size, uint16_t id) {
  const bool ipv6 = packet[0] >> 4 == 6;
  const Data payload = packet.substr(ipv6 ? 40 : 20);
  std::vector<Data> parts;
  for (size_t at = 0; at < payload.size(); at += size) {
    const Data part = payload.substr(at, size);
    const size_t more = at + size < payload.size() ? 1 : 0;
    if (ipv6) {
      parts.push_back(packet.substr(0, 4) + big_endian(8 + part.size(), 2) + hex("2c") +
                      packet.substr(7, 33) + packet[6] + '\0' + big_endian(at | more, 2) +
                      big_endian(id, 4) + part);
    } else {
      parts.push_back(hex("4500") + big_endian(20 + part.size(), 2) + big_endian(id, 2) +
                      big_endian(at / 8 | more << 13, 2) + packet.substr(8, 12) + part);
    }
  }
  return parts;
}

Data ethernet(uint16_t ether_type, const Data& payload) {
  return hex("020000000002 020000000001") + big_endian(ether_type, 2) + payload;
}

namespace {

std::vector<Encapsulation> link_types(const Data& v4, const Data& v6) {
  const Data snap = hex("aaaa03 000000 0800") + v4;
  const Data wifi = hex("0801 0000") + Data(20, '\2') + snap;
  return {
      {"Ethernet", 1, ethernet(0x0800, v4)},
      {"Ethernet with IPv6", 1, ethernet(0x86DD, v6)},
      {"Ethernet with padding and a checksum", 0x24000001, ethernet(0x0800, v4 + Data(10, '\0'))},
      {"IEEE 802.3", 1, ethernet(200, snap)},
      {"BSD loopback", 0, hex("1e000000") + v6},
      {"OpenBSD loopback", 108, hex("00000002") + v4},
      {"raw IP", 101, v6},
      {"raw IPv4", 228, v4},
      {"raw IPv6", 229, v6},
      {"Linux SLL", 113, Data(14, '\0') + hex("0800") + v4},
      {"Linux SLL2", 276, hex("86dd") + Data(18, '\0') + v6},
      {"PPP", 9, hex("ff03 0021") + v4},
      {"PPP with a short protocol", 9, hex("57") + v6},
      {"Cisco HDLC", 104, hex("0f00 0800") + v4},
      {"NFLOG", 239,
       hex("02000000 0500 0a00 00000000") + little_endian(4 + v4.size(), 2) + hex("0900") + v4},
      {"big-endian NFLOG", 239,
       hex("02000000 0008 0001 08000100") + big_endian(4 + v4.size(), 2) + hex("0009") + v4},
      {"pflog", 117, hex("3d02") + Data(62, '\0') + v4},
      {"PKTAP", 258, hex("6c000000 01000000 01000000") + Data(96, '\0') + ethernet(0x0800, v4)},
      {"PPI", 192, hex("0000 0800 69000000") + wifi},
      {"802.11", 105, wifi},
      {"radiotap with QoS and padding", 127,
       hex("0000 0800 00000000 8801 0000") + Data(20, '\2') + hex("0000 0000") + snap},
  };
}

std::vector<Encapsulation> tunnels(const Data& v4, const Data& v6) {
  const Data frame = ethernet(0x0800, v4);
  const auto in_ip = [](uint8_t protocol, const Data& payload) {
    return ethernet(0x0800, ip({"10.0.0.1"}, {"10.0.0.2"}, protocol, payload));
  };
  const auto in_udp = [](uint16_t port, const Data& payload) {
    return ethernet(0x0800, udp({"10.0.0.1", 50000}, {"10.0.0.2", port}, payload));
  };
  const auto after_extension = [&](uint8_t protocol, const Data& header) {
    return ethernet(0x86DD, ip(kServer6, kClient6, protocol, header + v6.substr(40)));
  };
  return {
      {"VLAN", 1, ethernet(0x8100, hex("0007 0800") + v4)},
      {"QinQ", 1, ethernet(0x88A8, hex("0007 8100 0008 86dd") + v6)},
      {"provider bridging", 1, ethernet(0x88E7, hex("00000007") + frame)},
      {"PPPoE", 1, ethernet(0x8864, hex("1100 0001") + framed(hex("0021") + v4))},
      {"MPLS", 1, ethernet(0x8847, hex("00010040 00020140") + v6)},
      {"an MPLS pseudowire", 1, ethernet(0x8847, hex("00020140 00000001") + frame)},
      {"IPv4 options", 1,
       ethernet(0x0800, hex("4600") + big_endian(v4.size() + 4, 2) + v4.substr(4, 16) +
                            hex("01010100") + v4.substr(20))},
      {"segmentation offload", 1, ethernet(0x0800, hex("4500 0000") + v4.substr(4))},
      {"IPv6 options and routing", 1,
       after_extension(0, hex("2b00 010400000000 3c00 000000000000 1100 010400000000"))},
      {"an atomic fragment", 1, after_extension(44, hex("1100 0000 00000001"))},
      {"AH", 1, after_extension(51, hex("1102") + Data(14, '\0'))},
      {"IP in IP", 1, in_ip(4, v4)},
      {"IPv6 in IPv4", 1, in_ip(41, v6)},
      {"EtherIP", 1, in_ip(97, hex("3000") + frame)},
      {"GRE", 1, in_ip(47, hex("0000 0800") + v4)},
      {"GRE with every option", 1, in_ip(47, hex("b000 6558") + Data(12, '\1') + frame)},
      {"PPTP", 1, in_ip(47, hex("3081 880b") + Data(12, '\1') + hex("21") + v4)},
      {"ERSPAN I", 1, in_ip(47, hex("0000 88be") + frame)},
      {"ERSPAN II", 1, in_ip(47, hex("1000 88be 00000001 10000001 00000000") + frame)},
      {"ERSPAN III", 1,
       in_ip(47, hex("1000 22eb 00000001 20000001 00000000 00000001") + Data(8, '\1') + frame)},
      {"VXLAN", 1, in_udp(4789, hex("08000000 00000100") + frame)},
      {"VXLAN on Linux's port", 1, in_udp(8472, hex("08000000 00000100") + frame)},
      {"VXLAN-GPE", 1, in_udp(4790, hex("0c000002 00000100") + v6)},
      {"Geneve", 1, in_udp(6081, hex("0200 6558 00000100 01020301 00000000") + frame)},
      {"Geneve with bare IP", 1, in_udp(6081, hex("0000 0800 00000100") + v4)},
      {"GTP-U", 1, in_udp(2152, hex("30ff") + big_endian(v4.size(), 2) + hex("00000001") + v4)},
      {"GTP-U with an extension", 1,
       in_udp(2152,
              hex("34ff") + big_endian(8 + v6.size(), 2) + hex("00000001 00000085 01100900") + v6)},
      {"L2TP", 1, in_udp(1701, hex("0202 0001 0001 0002 0000 ff03 0021") + v4)},
      {"TZSP", 1, in_udp(37008, hex("0100 0001 00 0a01c0 01") + frame)},
      {"MPLS in UDP", 1, in_udp(6635, hex("00020140") + v4)},
  };
}

}  // namespace

std::vector<Encapsulation> encapsulations(const Data& message) {
  const Data v4 = udp(kServer, kClient, message);
  const Data v6 = udp(kServer6, kClient6, message);
  std::vector<Encapsulation> all = link_types(v4, v6);
  std::ranges::copy(tunnels(v4, v6), std::back_inserter(all));
  return all;
}

}  // namespace dnscachesim::test
