#include "support/capture_files.h"

#include "formats/merge/merger.h"
#include "formats/open.h"
#include "support/memory_stream.h"

namespace dnscachesim::test {
namespace {

Data padded(Data data) {
  data.resize((data.size() + 3) / 4 * 4);
  return data;
}

Data varint(uint64_t value) {
  Data data;
  for (; value >= 0x80; value >>= 7) data += static_cast<char>(value | 0x80);
  return data + static_cast<char>(value);
}

Data number_field(uint64_t field, uint64_t value) {
  return value == 0 ? Data() : varint(field << 3) + varint(value);
}

Data bytes_field(uint64_t field, const Data& value) {
  return value.empty() ? Data() : varint(field << 3 | 2) + varint(value.size()) + value;
}

Data with_length(const Data& body) {
  return big_endian(body.size(), 4) + body;
}

std::string endpoint(const formats::Address& address, uint16_t port) {
  return address.to_text() + "#" + std::to_string(port);
}

}  // namespace

Data pcap(const std::vector<Packet>& packets, const PcapForm& form) {
  const auto number = form.big_endian ? big_endian : little_endian;
  Data file = number(form.nanoseconds ? 0xA1B23C4D : 0xA1B2C3D4, 4) + number(2, 2) + number(4, 2) +
              number(0, 8) + number(form.snap_length, 4) + number(form.link_type, 4);
  for (const Packet& packet : packets) {
    const Data captured = packet.bytes.substr(0, form.snap_length);
    file += number(packet.time_ns / kSecond, 4) +
            number(packet.time_ns % kSecond / (form.nanoseconds ? 1 : 1000), 4) +
            number(captured.size(), 4) + number(packet.bytes.size(), 4) + captured;
  }
  return file;
}

Data Pcapng::number(uint64_t value, int width) const {
  return is_big_endian ? big_endian(value, width) : little_endian(value, width);
}

Data Pcapng::option(uint16_t code, const Data& value) const {
  return number(code, 2) + number(value.size(), 2) + padded(value);
}

Data Pcapng::block(uint32_t type, const Data& body) const {
  const Data size = number(12 + padded(body).size(), 4);
  return number(type, 4) + size + padded(body) + size;
}

Data Pcapng::section() const {
  return block(0x0A0D0D0A,
               number(0x1A2B3C4D, 4) + number(1, 2) + number(0, 2) + number(UINT64_MAX, 8));
}

Data Pcapng::interface(uint16_t link_type, const Data& options) const {
  return block(1, number(link_type, 2) + number(0, 2) + number(65535, 4) + options);
}

Data Pcapng::packet(uint32_t interface, uint64_t ticks, const Data& bytes) const {
  return block(6, number(interface, 4) + number(ticks >> 32, 4) + number(ticks, 4) +
                      number(bytes.size(), 4) + number(bytes.size(), 4) + bytes);
}

Data dnstap_frame(const Tap& tap) {
  const uint64_t first =
      tap.type % 2 == 0 ? 12 : 8;  // the fields of seconds, nanoseconds and message
  Data message = number_field(1, tap.type);
  if (tap.client) {
    message += number_field(3, 1) + bytes_field(4, address_of(*tap.client)) +
               bytes_field(5, address_of(kServer)) + number_field(6, tap.client->port) +
               number_field(7, kServer.port);
  }
  if (tap.time_ns != 0) {
    message += number_field(first, tap.time_ns / kSecond) + varint((first + 1) << 3 | 5) +
               little_endian(tap.time_ns % kSecond, 4);
  }
  message += bytes_field(first + 2, tap.message);
  return with_length(bytes_field(1, tap.identity) + bytes_field(14, message) + number_field(15, 1));
}

Data dnstap_start(const std::string& content_type) {
  return hex("00000000") + with_length(hex("00000002 00000001") + with_length(content_type));
}

Data dnstap_stop() {
  return hex("00000000 00000004 00000003");
}

std::vector<Data> Reading::bytes() const {
  std::vector<Data> all;
  all.reserve(messages.size());
  for (const ReadMessage& message : messages) all.push_back(message.bytes);
  return all;
}

Reading read_capture(const Data& file, const formats::ReadOptions& options, size_t block_size) {
  Reading reading;
  formats::ReadControl control;
  formats::ReadContext context(options, reading.log);
  formats::Merger merger(context, control);
  merger.add_reader(formats::open_reader(memory_stream(as_bytes(file), block_size), context),
                    "file");
  for (formats::Batch batch; merger.next(batch);) {
    for (const formats::Event& event : batch.events) {
      reading.messages.push_back({Data(as_text(event.message.bytes())), event.time_ns,
                                  endpoint(event.client, event.client_port),
                                  endpoint(event.server, event.server_port), event.transport,
                                  event.side});
    }
  }
  return reading;
}

}  // namespace dnscachesim::test
