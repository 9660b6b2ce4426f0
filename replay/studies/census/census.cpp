#include "replay/studies/census/census.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "replay/trace/sides/sides.h"

namespace dnscachesim::replay {

std::optional<uint32_t> least_ttl(const wire::Message& response) {
  if (response.sole_rrset_ttl()) return response.sole_rrset_ttl();
  std::optional<uint32_t> least;
  for (const wire::RawRecord& record : response.records()) {
    uint32_t ttl = record.ttl;
    if (record.section == wire::Section::kAuthority && record.type == wire::type::kSoa &&
        !record.data.empty()) {
      ttl = std::min(ttl, wire::soa_minimum(record.data));
    } else if (record.section != wire::Section::kAnswer) {
      continue;
    }
    least = std::min(ttl, least.value_or(ttl));
  }
  return least;
}

uint64_t Histogram::count_up_to(uint32_t value) const {
  const auto size = static_cast<ptrdiff_t>(std::min(size_t{value} + 1, counts_.size()));
  return std::accumulate(counts_.begin(), counts_.begin() + size, uint64_t{0});
}

uint32_t Histogram::quantile(double share) const {
  const auto wanted = std::clamp<uint64_t>(
      static_cast<uint64_t>(std::ceil(share * static_cast<double>(total_))), 1, total_);
  uint32_t value = 0;
  for (uint64_t seen = counts_[0]; seen < wanted; seen += counts_[value]) ++value;
  return value;
}

std::vector<std::pair<uint32_t, uint64_t>> Histogram::ranked() const {
  std::vector<std::pair<uint32_t, uint64_t>> values;
  for (uint32_t value = 0; value < counts_.size(); ++value) {
    if (counts_[value] != 0) values.emplace_back(value, counts_[value]);
  }
  std::ranges::stable_sort(values, std::greater(), [](const auto& value) { return value.second; });
  return values;
}

void ResponseCensus::add(std::span<const formats::Event> events) {
  std::vector<uint64_t> hashes;
  hashes.reserve(events.size());
  for (const formats::Event& event : events) {
    if (!is_lookup(event) || event.side == formats::Side::kUnknown) continue;
    ++sides[event.side];
    const Server server(event.server, event.side);
    if (servers.size() < kMaxServers || servers.contains(server)) ++servers[server];
    if (event.message.has_question())
      questions.preload(hashes.emplace_back(hash_question(event.message)));
  }
  for (const uint64_t hash : hashes) questions.add(hash);
}

void LookupCensus::add(LookupBatch batch) {
  std::vector<uint64_t> hashes;
  hashes.reserve(batch.size());
  for (const Lookup& lookup : batch) {
    count(lookup);
    questions.preload(hashes.emplace_back(hash_question(lookup.event.message)));
  }
  for (size_t i = 0; i < batch.size(); ++i)
    rank(batch[i].event.message, hashes[i], questions.add(hashes[i]));
}

void LookupCensus::count(const Lookup& lookup) {
  const formats::Event& event = lookup.event;
  const wire::Message& message = event.message;
  types.add(message.qtype());
  if (event.detail != formats::Detail::kQuestion) rcodes.add(message.rcode());
  if (event.detail == formats::Detail::kCaptured)
    sizes.add(static_cast<uint32_t>(message.bytes().size()));
  if (const std::optional<uint32_t> ttl = least_ttl(message); ttl && !lookup.ttl_is_assumed)
    ttls.add(*ttl);
  over_ipv6 += !event.client.is_ipv4() && event.client != formats::Address() ? 1 : 0;
  over_stream += is_stream(event.transport) ? 1 : 0;
  truncated += message.has_flag(wire::flag::kTruncated) ? 1 : 0;
  dnssec_ok += message.dnssec_ok() ? 1 : 0;
  client_subnet += message.client_subnet() ? 1 : 0;
}

// Counts rise by one at a time, so a question enters the list at its foot and climbs.
void LookupCensus::rank(const wire::Message& message, uint64_t hash, uint64_t lookups) {
  if (lookups == 0 || (top.size() == kTopQuestions && lookups <= top.back().lookups)) return;
  auto place = std::ranges::find(top, hash, &Question::hash);
  if (place == top.end()) {
    if (top.size() == kTopQuestions) top.pop_back();
    wire::NameBuffer folded;
    top.push_back(
        {hash, wire::to_text(wire::fold_case(message.qname(), folded.data())), message.qtype()});
    place = top.end() - 1;
  }
  place->lookups = lookups;
  for (; place != top.begin() && (place - 1)->lookups < lookups; --place)
    std::iter_swap(place, place - 1);
}

}  // namespace dnscachesim::replay
