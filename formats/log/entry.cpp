#include "formats/log/entry.h"

#include "formats/log/fields.h"

namespace dnscachesim::formats::log {
namespace {

constexpr uint16_t kRcodeBits = 0xF;
constexpr uint16_t kOpcodeBits = 0x7800;
constexpr uint16_t kUsualUdpSize = 1232;

}  // namespace

Entry Entry::query() const {
  Entry query = *this;
  query.flags &= kOpcodeBits | wire::flag::kRecursionDesired | wire::flag::kCheckingDisabled;
  query.rcode = wire::rcode::kNoError;
  query.records = {};
  query.detail = Detail::kQuestion;
  query.outcome = LoggedOutcome::kUnknown;
  return query;
}

bool EventBuilder::add(const Entry& entry, Batch& batch) {
  wire::NameBuffer buffer;
  const std::optional<wire::Name> name = parse_name(entry.name, buffer);
  if (!name) return false;
  builder_.begin(entry.id, entry.flags | (entry.rcode & kRcodeBits));
  builder_.add_question(*name, entry.type, entry.qclass);
  if (!entry.records.empty()) add_records(entry);
  add_edns(entry);

  wire::Message message;
  if (message.parse(batch.keep(builder_.bytes())) != wire::ParseError::kNone) return false;
  batch.events.push_back({.time_ns = entry.time_ns,
                          .message = message,
                          .client = entry.client,
                          .server = entry.server,
                          .client_port = entry.client_port,
                          .server_port = entry.server_port,
                          .transport = entry.transport,
                          .side = entry.side,
                          .detail = entry.detail,
                          .logged_outcome = entry.outcome});
  return true;
}

void EventBuilder::add_records(const Entry& entry) {
  wire::NameBuffer owner_buffer;
  wire::NameBuffer target_buffer;
  std::optional<wire::Name> target;  // of the last CNAME
  for (const LoggedRecord& logged : entry.records) {
    if (logged.type == wire::type::kOpt) continue;
    parse_record_data(logged.type, logged.data, data_);
    wire::Record record{.type = logged.type,
                        .rclass = entry.qclass,
                        .ttl = logged.ttl,
                        .section = logged.section,
                        .data = data_};
    std::optional<wire::Name> owner = target;
    if (!logged.owner.empty()) {
      owner = logged.owner == entry.name ? std::nullopt : parse_name(logged.owner, owner_buffer);
    }
    record.owner = owner.value_or(wire::Name());
    if (!(owner ? builder_.add(record) : builder_.add_for_question(record))) return;
    if (logged.type == wire::type::kCname && !data_.empty()) {
      target = wire::Name({target_buffer.data(), put_bytes(target_buffer.data(), data_)});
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
