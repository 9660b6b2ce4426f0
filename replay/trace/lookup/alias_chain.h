#pragma once

#include <span>
#include <vector>

#include "cache/wire/record.h"

namespace dnscachesim::replay {

/// Longer alias chains are taken for loops.
constexpr int kMostAliases = 64;

inline bool is_alias(const wire::Record& record) {
  return record.type == wire::type::kCname && record.section == wire::Section::kAnswer &&
         !record.data.empty();
}

/// Lists the records that lead from a question to the last name of its chain, by their places.
/// Names are in lower case and have no pointers.
inline void follow_aliases(std::span<const wire::Record> records, wire::Name name, uint16_t qtype,
                           std::vector<size_t>& aliases) {
  aliases.clear();
  if (qtype == wire::type::kCname || qtype == wire::type::kAny) return;  // RFC 1034 §4.3.2
  while (std::ssize(aliases) < kMostAliases) {
    const auto next = std::ranges::find_if(records, [&](const wire::Record& record) {
      return is_alias(record) && record.owner == name;
    });
    const auto place = static_cast<size_t>(next - records.begin());
    if (next == records.end() || std::ranges::count(aliases, place) > 0) return;
    aliases.push_back(place);
    name = wire::Name(next->data);
  }
}

}  // namespace dnscachesim::replay
