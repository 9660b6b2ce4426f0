#include "formats/capture/dnstap_frame.h"

#include <protozero/pbf_reader.hpp>

namespace dnscachesim::formats {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

constexpr uint32_t number(uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::varint);
}
constexpr uint32_t fixed32(uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::fixed32);
}
constexpr uint32_t blob(uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::length_delimited);
}

Bytes get_bytes(pbf_reader& reader) {
  const protozero::data_view view = reader.get_view();
  return as_bytes({view.data(), view.size()});
}

// Types come in pairs, the query first: AUTH, RESOLVER, CLIENT, FORWARDER, STUB, TOOL, UPDATE.
Side side_of(uint64_t type) {
  switch ((type + 1) / 2) {
    case 0:
      return Side::kUnknown;
    case 1:
      return Side::kAuthoritative;
    case 2:
    case 4:
      return Side::kUpstream;
    case 3:
      return Side::kClient;
    default:
      return Side::kOther;
  }
}

Transport transport_of(uint64_t protocol) {
  constexpr uint64_t kUdp = 1, kDnsCryptUdp = 5;
  return protocol == kUdp || protocol == kDnsCryptUdp ? Transport::kUdp : Transport::kStream;
}

// The query or the response of an exchange.
struct Half {
  Bytes message;
  uint64_t seconds = 0;
  uint32_t nanoseconds = 0;
};

void read_message(pbf_reader reader, DnstapFrame& frame, Event& event) {
  uint64_t type = 0;
  Half query;
  Half response;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case number(1):
        type = reader.get_uint64();
        break;
      case number(3):
        event.transport = transport_of(reader.get_uint64());
        break;
      case blob(4):
        event.client = Address::from_bytes(get_bytes(reader));
        break;
      case blob(5):
        event.server = Address::from_bytes(get_bytes(reader));
        break;
      case number(6):
        event.client_port = static_cast<uint16_t>(reader.get_uint64());
        break;
      case number(7):
        event.server_port = static_cast<uint16_t>(reader.get_uint64());
        break;
      case number(8):
        query.seconds = reader.get_uint64();
        break;
      case fixed32(9):
        query.nanoseconds = reader.get_fixed32();
        break;
      case blob(10):
        query.message = get_bytes(reader);
        break;
      case number(12):
        response.seconds = reader.get_uint64();
        break;
      case fixed32(13):
        response.nanoseconds = reader.get_fixed32();
        break;
      case blob(14):
        response.message = get_bytes(reader);
        break;
      default:
        reader.skip();
    }
  }
  event.side = side_of(type);
  const bool is_response = type == 0 ? !response.message.empty() : type % 2 == 0;
  const Half& own = is_response ? response : query;
  const Half& timed = own.seconds != 0 ? own : is_response ? query : response;
  frame.message = own.message;
  if (timed.seconds != 0) frame.time_ns = to_time_ns(timed.seconds, timed.nanoseconds);
}

}  // namespace

[[gnu::flatten]] bool DnstapFrame::decode(Bytes bytes, Event& event) {
  bool is_dnstap = false;
  try {
    for (pbf_reader reader(as_text(bytes).data(), bytes.size()); reader.next();) {
      switch (reader.tag_and_type()) {
        case blob(1):
          identity = get_bytes(reader);
          break;
        case blob(14):
          read_message(reader.get_message(), *this, event);
          is_dnstap = true;
          break;
        case number(15):
          reader.skip();
          is_dnstap = true;
          break;
        default:
          reader.skip();
      }
    }
  } catch (const protozero::exception&) {
    return false;
  }
  return is_dnstap;
}

}  // namespace dnscachesim::formats
