#include "replay/tools/convert/lookup_writer.h"
#include "replay/tools/workload/query_for.h"

namespace dnscachesim::replay {
namespace {

using formats::Address;
using formats::Event;

constexpr uint16_t kDnsPort = 53;
constexpr uint8_t kStandInClient = 1, kStandInServer = 53;

// An address that is set aside for documentation (RFC 5737, RFC 3849).
Address stand_in_address(bool ipv4, uint8_t host) {
  if (ipv4) return Address::from_bytes(std::array<uint8_t, 4>{203, 0, 113, host});
  Address address{{0x20, 0x01, 0x0D, 0xB8, 0xFF, 0xFF}};
  address.octets.back() = host;
  return address;
}

// Packets do not say which side they are on, so their endpoints must show it: two addresses of
// one family, and the server on port 53.
void fit_for_packets(Event& event) {
  if (event.client == Address{}) {
    event.client =
        stand_in_address(event.server == Address{} || event.server.is_ipv4(), kStandInClient);
  }
  if (event.server == Address{} || event.server.is_ipv4() != event.client.is_ipv4()) {
    event.server = stand_in_address(event.client.is_ipv4(), kStandInServer);
  }
  event.server_port = kDnsPort;
}

class ExchangeWriter final : public formats::EventWriter {
 public:
  ExchangeWriter(formats::WrittenFormat format, formats::ByteSink& sink)
      : writes_packets_(format == formats::WrittenFormat::kPcap),
        writer_(formats::make_event_writer(format, sink)) {}

  void write(const Event& event) override {
    Event response = event;
    if (writes_packets_) fit_for_packets(response);
    Event query = response;
    const Bytes asked =
        query_for(response.message, SubnetScope::kCleared, builder_, response.query_has_ad_bit);
    // The response keeps its time, so that a replay without fetch times stays the same.
    query.time_ns = std::max<int64_t>(0, response.time_ns - int64_t{response.wait_micros} * 1000);
    if (query.message.parse(asked) == wire::ParseError::kNone) writer_->write(query);
    writer_->write(response);
  }

  void finish() override { writer_->finish(); }

 private:
  bool writes_packets_;
  std::unique_ptr<formats::EventWriter> writer_;
  wire::MessageBuilder builder_;
};

}  // namespace

std::unique_ptr<formats::EventWriter> make_exchange_writer(formats::WrittenFormat format,
                                                           formats::ByteSink& sink) {
  return std::make_unique<ExchangeWriter>(format, sink);
}

}  // namespace dnscachesim::replay
