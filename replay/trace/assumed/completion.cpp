#include "replay/trace/assumed/completion.h"

#include <stdexcept>

#include "replay/trace/assumed/stand_ins.h"

namespace dnscachesim::replay {
namespace {

using formats::Detail;
using formats::Event;
using wire::Section;

constexpr uint16_t kRcodeBits = 0xF;

bool is_authority_soa(const wire::RawRecord& record) {
  return record.type == wire::type::kSoa && record.section == Section::kAuthority;
}

// Such a response is whole without records, and takes its lifetime from the cache's own rules.
bool is_failure(const wire::Message& message) {
  return message.has_flag(wire::flag::kTruncated) ||
         (message.rcode() != wire::rcode::kNoError && message.rcode() != wire::rcode::kNxDomain);
}

}  // namespace

Completion::Completion(LearnedAnswers learned, uint32_t assumed_ttl)
    : learned_(std::move(learned)),
      counts_{.ttl_seconds = assumed_ttl},
      data_(wire::kMaxMessageSize + 2 * wire::kMaxNameSize) {}

[[gnu::flatten]] bool Completion::complete(Event& event, formats::Batch& batch) {
  const wire::Message& message = event.message;
  if (message.is_response() && is_failure(message)) return false;
  Logged logged = examine(event);
  const bool is_whole = logged.is_whole() && logged.lifetime;
  if (is_whole && !event.has_assumed_scope) return false;

  const LearnedAnswer* learned = find_agreeing(event, logged);
  const bool learns_scope = learned != nullptr && learned->response.client_subnet();
  counts_.scopes += event.has_assumed_scope && !learns_scope ? 1 : 0;
  if (is_whole && !learns_scope) return false;
  const uint32_t other_ttl = learned != nullptr ? learned->lifetime : counts_.ttl_seconds;
  if (logged.alias_ttl && *logged.alias_ttl <= other_ttl) logged.lifetime = logged.alias_ttl;
  const bool ttl_is_assumed = !logged.lifetime && learned == nullptr;
  counts_.learned += learned != nullptr ? 1 : 0;
  counts_.ttls += ttl_is_assumed ? 1 : 0;

  if (learned != nullptr && !logged.is_whole()) {
    begin(event, learned->response.rcode());
    copy_records(learned->response, {.ttl = logged.lifetime, .proofs = message.dnssec_ok()});
  } else {
    const uint32_t ttl = logged.lifetime.value_or(other_ttl);
    begin(event, message.rcode());
    const bool needs_soa = logged.is_negative && !logged.has_soa;  // to be cached (RFC 2308 §5)
    copy_records(message, {.ttl = logged.lifetime ? std::nullopt : std::optional(ttl),
                           .additional = !needs_soa});
    if (!logged.is_known) {
      add_assumed_answer(message, ttl);
    } else if (needs_soa) {
      add_assumed_soa(message, ttl);
    }
    counts_.records += logged.is_whole() ? 0 : 1;
  }
  finish(event, learned, batch);
  return ttl_is_assumed;
}

Completion::Logged Completion::examine(const Event& event) {
  const wire::Message& message = event.message;
  const bool is_nxdomain = message.rcode() == wire::rcode::kNxDomain;
  if (event.detail == Detail::kQuestion || event.detail == Detail::kRcode) {
    return {.is_known = is_nxdomain, .is_negative = is_nxdomain};
  }
  Logged logged{.is_known = true, .is_negative = true};
  uint32_t least_ttl = UINT32_MAX;
  for (const wire::RawRecord& record : message.records()) {
    if (record.type == wire::type::kOpt) continue;
    const bool is_wanted = record.type == message.qtype() || message.qtype() == wire::type::kAny;
    if (is_wanted && record.section == Section::kAnswer && !is_nxdomain) logged.is_negative = false;
    logged.has_soa = logged.has_soa || is_authority_soa(record);
    logged.lacks_data = logged.lacks_data || record.data.empty();
    least_ttl = std::min(least_ttl, record.ttl);
  }
  if (event.detail == Detail::kRecords) return logged;
  if (!logged.is_negative || logged.has_soa) {
    logged.lifetime = least_ttl;
    return logged;
  }
  if (message.count(Section::kAnswer) != 0) logged.alias_ttl = least_ttl;
  if (event.detail == Detail::kAliases && !is_nxdomain)
    logged.is_known = logged.is_negative = false;
  return logged;
  return logged;
}

const LearnedAnswer* Completion::find_agreeing(const Event& event, const Logged& logged) {
  const LearnedAnswer* learned = learned_.find(event.message);
  if (learned == nullptr || event.detail == Detail::kQuestion) return learned;
  if (learned->response.rcode() != event.message.rcode()) return nullptr;
  // A table gives a TTL and no type of answer, so a lifetime alone rules nothing out.
  const bool kind_is_known = logged.is_known && (logged.is_negative || !logged.lacks_data);
  return !kind_is_known || learned->is_negative == logged.is_negative ? learned : nullptr;
}

void Completion::begin(const Event& event, uint16_t rcode) {
  const wire::Message& message = event.message;
  const uint16_t added =
      message.is_response() ? 0 : wire::flag::kResponse | wire::flag::kRecursionAvailable;
  builder_.begin(message.id(), (message.flags() & ~kRcodeBits) | added | rcode);
  builder_.add_question(message.qname(), message.qtype(), message.qclass());
}

void Completion::copy_records(const wire::Message& source, Copy how) {
  size_t index = 0;
  for (const wire::RawRecord& raw : source.records()) {
    if (raw.section == Section::kAdditional && !how.additional) return;
    const bool is_hidden_proof =
        !how.proofs && wire::is_dnssec_proof(raw.type, raw.section) && raw.type != source.qtype();
    if (raw.type == wire::type::kOpt || raw.type == wire::type::kTsig || is_hidden_proof) continue;
    wire::Record record{.type = raw.data.empty() ? stand_in_type(raw.type) : raw.type,
                        .rclass = raw.rclass,
                        .ttl = how.ttl.value_or(raw.ttl),
                        .section = raw.section};
    StandInBuffer stand_in;
    record.data = raw.data.empty() ? stand_in_data(record.type, index++, record.ttl, stand_in)
                                   : raw.expand_data(data_.data());
    if (how.ttl && !raw.data.empty() && is_authority_soa(raw)) {
      put_be32(&data_[record.data.size() - 4], *how.ttl);  // MINIMUM
    }
    if (raw.owner.points_to_question()) {
      builder_.add_for_question(record);
    } else {
      wire::NameBuffer owner;
      record.owner = raw.owner.expand(owner.data());
      builder_.add(record);
    }
  }
}

// At the end of any aliases.
void Completion::add_assumed_answer(const wire::Message& message, uint32_t ttl) {
  StandInBuffer data;
  wire::Record record{
      .type = stand_in_type(message.qtype()), .rclass = message.qclass(), .ttl = ttl};
  record.owner = message.qname();
  record.data = stand_in_data(record.type, 0, ttl, data);
  for (const wire::RawRecord& raw : message.records()) {
    if (raw.type == wire::type::kCname && !raw.data.empty())
      record.owner = wire::Name(raw.expand_data(data_.data()));
  }
  if (message.count(Section::kAnswer) == 0) {
    builder_.add_for_question(record);
  } else {
    builder_.add(record);
  }
}

// It is owned by the question's name, so that no zone's real TTL is mixed up with it.
void Completion::add_assumed_soa(const wire::Message& message, uint32_t ttl) {
  StandInBuffer data;
  builder_.add_for_question({.type = wire::type::kSoa,
                             .rclass = message.qclass(),
                             .ttl = ttl,
                             .section = Section::kAuthority,
                             .data = stand_in_data(wire::type::kSoa, 0, ttl, data)});
}

void Completion::finish(Event& event, const LearnedAnswer* learned, formats::Batch& batch) {
  const wire::Message& message = event.message;
  if (message.has_edns() && builder_.add_opt(message.udp_size(), message.dnssec_ok())) {
    if (std::optional<wire::ClientSubnet> subnet = message.client_subnet()) {
      // A query cannot tell the scope of its answer, nor do all logs.
      if (learned != nullptr && (!message.is_response() || event.has_assumed_scope)) {
        subnet->scope_prefix = learned->response.client_subnet().value_or(*subnet).scope_prefix;
      }
      std::array<uint8_t, wire::ClientSubnet::kMaxOptionSize> option{};
      builder_.add_option(wire::option::kClientSubnet, subnet->write(option.data()));
    }
  }
  if (event.message.parse(batch.keep(builder_.bytes())) != wire::ParseError::kNone) {
    throw std::logic_error("the response built for a logged lookup is not valid");
  }
}

}  // namespace dnscachesim::replay
