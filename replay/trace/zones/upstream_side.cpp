#include "replay/trace/zones/upstream_side.h"

#include "cache/rules/lifetime.h"
#include "replay/trace/zones/link.h"

namespace dnscachesim::replay {

void UpstreamSide::take(formats::Event& event, std::vector<Sighting>* sightings) {
  const wire::Message& message = event.message;
  ++(message.is_response() ? counts_.responses : counts_.queries);
  // What a forwarder hears says nothing of zones.
  if (sightings == nullptr || event.detail != formats::Detail::kCaptured ||
      !message.has_question() || message.has_flag(wire::flag::kRecursionDesired))
    return;
  matcher_.take(event);
  if (!message.is_response()) return;
  if (std::optional<Sighting> sighting = sighting_in(event)) {
    counts_.referrals += sighting->kind == Sighting::Kind::kReferral ? 1 : 0;
    sightings->push_back(std::move(*sighting));
  }
}

std::optional<Sighting> UpstreamSide::sighting_in(const formats::Event& response) {
  const wire::Message& message = response.message;
  wire::NameBuffer folded;
  const wire::Name asked = wire::fold_case(message.qname(), folded.data());
  const std::span<const wire::Record> records = reader_.read(message, asked).records;
  if (records.empty()) return std::nullopt;
  const auto sighting = [&](Sighting::Kind kind, wire::Name name, uint32_t ttl, size_t servers) {
    return Sighting{response.time_ns,
                    response.wait_micros,
                    ttl,
                    kind,
                    static_cast<uint8_t>(std::min<size_t>(servers, UINT8_MAX)),
                    {name.bytes().begin(), name.bytes().end()}};
  };
  if (records.front().section == wire::Section::kAnswer)
    return sighting(Sighting::Kind::kAnswer, asked, 0, 0);

  for (const wire::Record& record : records) {
    if (record.section != wire::Section::kAuthority || !is_within(asked, record.owner)) continue;
    if (cache::is_negative_soa(record, cache::AnswerKind::kNegative)) {
      const uint32_t most = cache::most_ttl(record, cache::AnswerKind::kNegative);
      return sighting(Sighting::Kind::kDenial, record.owner, std::min(record.ttl, most), 0);
    }
    if (record.type == wire::type::kNs && !record.owner.is_root() &&
        !message.has_flag(wire::flag::kAuthoritative)) {
      return sighting(Sighting::Kind::kReferral, record.owner, record.ttl,
                      std::ranges::count(records, wire::type::kNs, &wire::Record::type));
    }
  }
  return std::nullopt;
}

}  // namespace dnscachesim::replay
