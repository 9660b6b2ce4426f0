#include "formats/capture/dnstap_frame.h"

#include <protozero/pbf_reader.hpp>

namespace dnscachesim::formats {
namespace {

// A field's number and wire type, as they stand before its value.
constexpr uint32_t number(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}
constexpr uint32_t fixed32(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::fixed32);
}
constexpr uint32_t blob(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

Bytes get_bytes(protozero::pbf_reader& reader) {
  const protozero::data_view view = reader.get_view();
  return as_bytes({view.data(), view.size()});
}

// Moves to the next field only if it has this one-byte tag.
bool next_is(protozero::pbf_reader& reader, char tag) {
  return __builtin_expect(reader && *reader.data().data() == tag, 1) && reader.next();
}

// `read(tag)` gets the current field's value from `reader`, or skips it. Writers put fields in the
// order of their numbers, so `kUsual` are tried in turn first: where the tag is known, the compiler
// folds away the checks in `next` and the switch in `read`, which are 40% of the work.
template <int8_t... kUsual, typename Read>
void read_fields(protozero::pbf_reader& reader, Read read) {
  ((next_is(reader, kUsual) ? read(kUsual) : void()), ...);
  while (reader.next()) read(reader.tag_and_type());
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

void read_message(protozero::pbf_reader reader, DnstapFrame& frame, Event& event) {
  uint64_t type = 0;
  Half query;
  Half response;
  const auto read_field = [&](uint32_t tag) {
    switch (tag) {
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
  };
  read_fields<number(1), number(2), number(3), blob(4), blob(5), number(6), number(7), number(8),
              fixed32(9), blob(10), number(12), fixed32(13), blob(14)>(reader, read_field);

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
  std::optional<protozero::pbf_reader> message_fields;
  protozero::pbf_reader reader(as_text(bytes).data(), bytes.size());
  const auto read_field = [&](uint32_t tag) {
    switch (tag) {
      case blob(1):
        identity = get_bytes(reader);
        break;
      case blob(14):
        message_fields = reader.get_message();
        is_dnstap = true;
        break;
      case number(15):
        reader.get_uint64();
        is_dnstap = true;
        break;
      default:
        reader.skip();
    }
  };
  try {
    read_fields<blob(1), blob(2), blob(14), number(15)>(reader, read_field);
    if (message_fields) read_message(*message_fields, *this, event);
  } catch (const protozero::exception&) {
    return false;
  }
  return is_dnstap;
}

}  // namespace dnscachesim::formats
