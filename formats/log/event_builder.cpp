#include "formats/log/event_builder.h"

#include "formats/log/fields.h"

namespace dnscachesim::formats::log {
namespace {

constexpr uint16_t kRcodeBits = 0xF;
constexpr uint16_t kUsualUdpSize = 1232;

}  // namespace

[[gnu::flatten]] bool EventBuilder::add(const Entry& entry, wire::Name name, Batch& batch) {
  const Bytes message = entry.message.empty() ? build(entry, name) : entry.message;
  Event& event = batch.add();
  if (event.message.parse(batch.keep(message)) != wire::ParseError::kNone ||
      !event.message.has_question()) {
    batch.events.pop_back();
    return false;
  }
  event.time_ns = entry.time_ns;
  event.wait_micros = entry.wait_micros;
  event.has_time_of_query = entry.has_time_of_query;
  event.client = entry.client;
  event.server = entry.server;
  event.client_port = entry.client_port;
  event.server_port = entry.server_port;
  event.transport = entry.transport;
  event.side = entry.side;
  event.detail = entry.detail;
  event.logged_outcome = entry.outcome;
  event.has_assumed_scope = entry.has_assumed_scope;
  return true;
}

Bytes EventBuilder::build(const Entry& entry, wire::Name name) {
  builder_.begin(entry.id, entry.flags | (entry.rcode & kRcodeBits));
  builder_.add_question(name, entry.type, entry.qclass);
  if (!entry.records.empty()) add_records(entry);
  add_edns(entry);
  return builder_.bytes();
}

void EventBuilder::add_records(const Entry& entry) {
  wire::NameBuffer owner_buffer;
  wire::NameBuffer target_buffer;
  std::optional<wire::Name> target;  // of the last CNAME
  for (const LoggedRecord& logged : entry.records) {
    if (logged.type == wire::type::kOpt) continue;
    const Bytes data = record_text_.to_wire(logged);
    wire::Record record{.type = logged.type,
                        .rclass = entry.qclass,
                        .ttl = logged.ttl,
                        .section = logged.section,
                        .data = data};
    std::optional<wire::Name> owner = target;
    if (!logged.owner.empty()) {
      std::string_view rest = logged.owner;
      const bool is_question = take(rest, entry.name) && (rest.empty() || rest == ".");
      owner = is_question ? std::nullopt : parse_name(logged.owner, owner_buffer);
    }
    record.owner = owner.value_or(wire::Name());
    if (!(owner ? builder_.add(record) : builder_.add_for_question(record))) return;
    if (logged.type == wire::type::kCname && !data.empty()) {
      target = wire::Name({target_buffer.data(), put_bytes(target_buffer.data(), data)});
    }
  }
}

void EventBuilder::add_edns(const Entry& entry) {
  if (entry.udp_size == 0 && !entry.dnssec_ok && !entry.subnet && entry.rcode <= kRcodeBits) return;
  const uint16_t udp_size = entry.udp_size != 0 ? entry.udp_size : kUsualUdpSize;
  if (!builder_.add_opt(udp_size, entry.dnssec_ok, entry.rcode) || !entry.subnet) return;
  std::array<uint8_t, wire::ClientSubnet::kMaxOptionSize> option{};
  builder_.add_option(wire::option::kClientSubnet, entry.subnet->write(option.data()));
}

}  // namespace dnscachesim::formats::log
