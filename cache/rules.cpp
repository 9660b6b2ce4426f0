#include "cache/rules.h"

namespace dnscachesim::cache {
namespace {

using wire::Record;
using wire::Section;

bool is_authority_soa(const Record& record) {
  return record.type == wire::type::kSoa && record.section == Section::kAuthority &&
         !record.data.empty();
}

}  // namespace

AnswerKind kind_of(const wire::Answer& answer, uint16_t qtype) {
  if (answer.rcode == wire::rcode::kServFail) return AnswerKind::kFailure;
  if (answer.rcode != wire::rcode::kNoError && answer.rcode != wire::rcode::kNxDomain)
    return AnswerKind::kUnusable;
  const bool exists = answer.rcode == wire::rcode::kNoError;
  const auto is_wanted = [&](const Record& record) { return wire::was_asked_for(record, qtype); };
  if (exists && std::ranges::any_of(answer.records, is_wanted)) return AnswerKind::kPositive;
  if (std::ranges::any_of(answer.records, is_authority_soa)) return AnswerKind::kNegative;
  const bool has_alias =
      !answer.records.empty() && answer.records.front().section == Section::kAnswer;
  return exists && has_alias ? AnswerKind::kPositive : AnswerKind::kUnusable;
}

bool is_negative_soa(const Record& record, AnswerKind kind) {
  return kind == AnswerKind::kNegative && is_authority_soa(record);
}

uint32_t most_ttl(const Record& record, AnswerKind kind) {
  return is_negative_soa(record, kind) ? wire::soa_minimum(record.data) : ~uint32_t{0};
}

uint32_t limit_ttls(std::span<Record> records, AnswerKind kind, const TtlLimits& limits) {
  if (kind == AnswerKind::kUnusable) return 0;
  uint32_t lifetime = kind == AnswerKind::kFailure ? limits.servfail : ~uint32_t{0};
  for (Record& record : records) {
    if (kind == AnswerKind::kFailure) {
      record.ttl = limits.servfail;
    } else if (kind == AnswerKind::kNegative && record.section != Section::kAnswer) {
      record.ttl = limits.clamp_negative(std::min(record.ttl, most_ttl(record, kind)));
    } else {
      record.ttl = limits.clamp(record.ttl);
    }
    lifetime = std::min(lifetime, record.ttl);
  }
  return lifetime;
}

bool has_dnssec_proofs(std::span<const Record> records, uint16_t qtype) {
  return std::ranges::any_of(records, [&](const Record& record) {
    return wire::is_dnssec_proof(record.type, record.section) &&
           !wire::was_asked_for(record, qtype);
  });
}

KeyFields key_fields_of(const wire::Message& response, SubnetTag& tag) {
  KeyFields fields{response.qname(), response.qtype(), response.qclass(),
                   !response.has_flag(wire::flag::kCheckingDisabled)};
  if (response.options().empty()) return fields;
  if (const auto subnet = response.client_subnet())
    fields.tag = subnet_tag(*subnet, subnet->scope_prefix, tag);
  return fields;
}

}  // namespace dnscachesim::cache
