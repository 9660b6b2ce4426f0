#include "formats/capture/dnstap_frame.h"

#include "formats/capture/protobuf_fields.h"

namespace dnscachesim::formats {
namespace {

using protobuf::blob;
using protobuf::fixed32;
using protobuf::get_bytes;
using protobuf::number;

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
  constexpr uint64_t kUdp = 1, kDoh = 4, kDnsCryptUdp = 5;
  if (protocol == kDoh) return Transport::kHttps;
  return protocol == kUdp || protocol == kDnsCryptUdp ? Transport::kUdp : Transport::kStream;
}

// The query or the response of an exchange.
struct Half {
  Bytes message;
  uint64_t seconds = 0;
  uint32_t nanoseconds = 0;
};

void read_message(Bytes message, DnstapFrame& frame, Event& event) {
  uint64_t type = 0;
  Half query;
  Half response;
  const auto read_field = [&](protobuf::Tag tag, auto& reader) {
    switch (tag) {
      case number(1):
        type = reader.get_uint64();
        break;
      case number(2):  // the address family
        reader.get_uint64();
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
        return false;
    }
    return true;
  };
  protobuf::for_each_field<number(1), number(2), number(3), blob(4), blob(5), number(6), number(7),
                           number(8), fixed32(9), blob(10), number(12), fixed32(13), blob(14)>(
      message, read_field);

  event.side = side_of(type);
  const bool is_response = type == 0 ? !response.message.empty() : type % 2 == 0;
  const Half& own = is_response ? response : query;
  const Half& timed = own.seconds != 0 ? own : is_response ? query : response;
  frame.message = own.message;
  if (timed.seconds != 0) frame.time_ns = to_time_ns(timed.seconds, timed.nanoseconds);
  if (is_response && query.seconds != 0) {
    event.wait_micros = to_wait_micros(to_time_ns(timed.seconds, timed.nanoseconds) -
                                       to_time_ns(query.seconds, query.nanoseconds));
  }
}

}  // namespace

[[gnu::flatten]] bool DnstapFrame::decode(Bytes bytes, Event& event) {
  bool is_dnstap = false;
  std::optional<Bytes> message_fields;
  const auto read_field = [&](protobuf::Tag tag, auto& reader) {
    switch (tag) {
      case blob(1):
        identity = get_bytes(reader);
        break;
      case blob(2):  // the server's version
        get_bytes(reader);
        break;
      case blob(14):
        message_fields = get_bytes(reader);
        is_dnstap = true;
        break;
      case number(15):
        reader.get_uint64();
        is_dnstap = true;
        break;
      default:
        return false;
    }
    return true;
  };
  try {
    protobuf::for_each_field<blob(1), blob(2), blob(14), number(15)>(bytes, read_field);
    if (message_fields) read_message(*message_fields, *this, event);
  } catch (const protozero::exception&) {
    return false;
  }
  return is_dnstap;
}

}  // namespace dnscachesim::formats
