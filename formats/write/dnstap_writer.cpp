// Frame Streams of dnstap.proto messages.
#include <algorithm>
#include <protozero/basic_pbf_builder.hpp>
#include <protozero/buffer_fixed.hpp>

#include "formats/frame_streams.h"
#include "formats/write/event_writer.h"

namespace dnscachesim::formats {
namespace {

using frame_streams::Control;
using frame_streams::kLengthSize;

constexpr size_t kMaxFrameOverhead = 128;

enum class EnvelopeTag : protozero::pbf_tag_type { kMessage = 14, kType = 15 };
constexpr int32_t kMessageEnvelope = 1;

enum class MessageTag : protozero::pbf_tag_type {
  kType = 1,
  kFamily = 2,
  kProtocol = 3,
  kQueryAddress = 4,
  kResponseAddress = 5,
  kQueryPort = 6,
  kResponsePort = 7,
  kQuerySeconds = 8,
  kQueryNanos = 9,
  kQuery = 10,
  kResponseSeconds = 12,
  kResponseNanos = 13,
  kResponse = 14,
};
constexpr int32_t kFamilyIpv4 = 1, kFamilyIpv6 = 2;
constexpr std::array kProtocols{0, 1, 2, 4};  // by `Transport`
constexpr int32_t kAuthQuery = 1, kResolverQuery = 3, kClientQuery = 5, kToolQuery = 11;

template <typename Tag>
using Builder = protozero::basic_pbf_builder<protozero::fixed_size_buffer_adaptor, Tag>;

// The type of a response is one more.
int32_t query_type(Side side) {
  switch (side) {
    case Side::kAuthoritative:
      return kAuthQuery;
    case Side::kUpstream:
      return kResolverQuery;
    case Side::kOther:
      return kToolQuery;
    default:
      return kClientQuery;
  }
}

void add_bytes(Builder<MessageTag>& message, MessageTag tag, Bytes bytes) {
  message.add_bytes(tag, as_text(bytes).data(), bytes.size());
}

// What is unknown is left out.
void add_endpoints(Builder<MessageTag>& message, const Event& event) {
  const bool has_client = event.client != Address{};
  const bool has_server = event.server != Address{};
  if (has_client || has_server) {
    const bool ipv4 = (has_client ? event.client : event.server).is_ipv4();
    message.add_enum(MessageTag::kFamily, ipv4 ? kFamilyIpv4 : kFamilyIpv6);
  }
  if (event.transport != Transport::kUnknown) {
    message.add_enum(MessageTag::kProtocol, kProtocols[static_cast<size_t>(event.transport)]);
  }
  if (has_client) add_bytes(message, MessageTag::kQueryAddress, event.client.bytes());
  if (has_server) add_bytes(message, MessageTag::kResponseAddress, event.server.bytes());
  if (event.client_port != 0) message.add_uint32(MessageTag::kQueryPort, event.client_port);
  if (event.server_port != 0) message.add_uint32(MessageTag::kResponsePort, event.server_port);
}

void add_event(Builder<EnvelopeTag>& envelope, const Event& event) {
  const bool response = event.message.is_response();
  const int64_t time = std::max<int64_t>(event.time_ns, 0);
  Builder<MessageTag> message(envelope, EnvelopeTag::kMessage);
  message.add_enum(MessageTag::kType, query_type(event.side) + (response ? 1 : 0));
  add_endpoints(message, event);
  message.add_uint64(response ? MessageTag::kResponseSeconds : MessageTag::kQuerySeconds,
                     static_cast<uint64_t>(time / kNanosPerSecond));
  message.add_fixed32(response ? MessageTag::kResponseNanos : MessageTag::kQueryNanos,
                      static_cast<uint32_t>(time % kNanosPerSecond));
  add_bytes(message, response ? MessageTag::kResponse : MessageTag::kQuery, event.message.bytes());
}

class DnstapWriter final : public EventWriter {
 public:
  explicit DnstapWriter(ByteSink& sink) : sink_(sink) { write_control(Control::kStart); }

  void write(const Event& event) override {
    const size_t room = event.message.bytes().size() + kMaxFrameOverhead;
    uint8_t* out = sink_.room_for(kLengthSize + room);
    protozero::fixed_size_buffer_adaptor frame(reinterpret_cast<char*>(out + kLengthSize), room);
    Builder<EnvelopeTag> envelope(frame);
    add_event(envelope, event);
    envelope.add_enum(EnvelopeTag::kType, kMessageEnvelope);
    sink_.commit(put_be32(out, static_cast<uint32_t>(frame.size())) + frame.size());
  }

  void finish() override {
    write_control(Control::kStop);
    sink_.finish();
  }

 private:
  void write_control(Control type) {
    const std::vector<uint8_t> frame = frame_streams::control_frame(type);
    sink_.commit(put_bytes(sink_.room_for(frame.size()), frame));
  }

  ByteSink& sink_;
};

}  // namespace

std::unique_ptr<EventWriter> make_dnstap_writer(ByteSink& sink) {
  return std::make_unique<DnstapWriter>(sink);
}

}  // namespace dnscachesim::formats
