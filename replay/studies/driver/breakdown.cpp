#include "replay/studies/driver/breakdown.h"

#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {
namespace {

constexpr size_t kRows = 20;

}  // namespace

void CountsByName::add(Bytes name, bool is_hit) {
  if (counts_.size() == capacity_) forget_the_rarest();
  counts_[std::string(name.begin(), name.end())].add(is_hit);
  total_.add(is_hit);
}

void CountsByName::forget_the_rarest() {
  std::vector<uint64_t> lookups;
  lookups.reserve(counts_.size());
  for (const auto& [name, count] : counts_) lookups.push_back(count.lookups);
  const auto median = lookups.begin() + std::ssize(lookups) / 2;
  std::ranges::nth_element(lookups, median);
  std::erase_if(counts_, [&](const auto& named) { return named.second.lookups <= *median; });
  is_exact_ = false;
}

CountsByName::Ranking CountsByName::most_missed(size_t rows) const {
  Ranking ranking{.rest = total_, .is_exact = is_exact_};
  for (const auto& [name, count] : counts_) ranking.rows.push_back({name, count});
  rows = std::min(rows, ranking.rows.size());
  std::ranges::partial_sort(ranking.rows, ranking.rows.begin() + static_cast<ptrdiff_t>(rows),
                            [](const Ranking::Row& a, const Ranking::Row& b) {
                              const uint64_t ours = a.count.misses();
                              const uint64_t theirs = b.count.misses();
                              return ours != theirs ? ours > theirs : a.name < b.name;
                            });
  ranking.rows.resize(rows);
  for (const Ranking::Row& row : ranking.rows) {
    ranking.rest.lookups -= row.count.lookups;
    ranking.rest.hits -= row.count.hits;
  }
  return ranking;
}

void Breakdown::add(const Lookup& lookup, bool is_hit) {
  domains_.add(registered_domain(lookup.question.name()).bytes(), is_hit);
  if (const formats::Address& client = lookup.event.client; client != formats::Address())
    clients_.add(client.octets, is_hit);
}

Breakdown::Result Breakdown::result() const {
  Result result{domains_.most_missed(kRows), clients_.most_missed(kRows)};
  for (auto& row : result.domains.rows) row.name = wire::to_text(wire::Name(as_bytes(row.name)));
  for (auto& row : result.clients.rows)
    row.name = formats::Address::from_bytes(as_bytes(row.name)).to_text();
  return result;
}

}  // namespace dnscachesim::replay
