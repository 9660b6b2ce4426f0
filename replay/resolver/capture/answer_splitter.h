// Cuts a captured answer into the entries that one model's cache would make of it.
#pragma once

#include <functional>

#include "replay/resolver/capture/part_describer.h"
#include "replay/trace/lookup/answer_summary.h"

namespace dnscachesim::replay {

class AnswerSplitter {
 public:
  /// With `sized_in`, parts have the size that they would have in that layout, in place of records.
  AnswerSplitter(const Model& model, const cache::LayoutInfo* sized_in);

  /// TTLs are the zones', held to the model's limits. The result borrows from both arguments, and
  /// lasts until the next call.
  Answer split(const Lookup& lookup, const cache::Key& key);

  /// Of the whole answer. This reads no records.
  uint32_t lifetime_of(const Lookup& lookup) const {
    const uint32_t lifetime =
        lookup.has_summary
            ? model_.ttl.lifetime(lookup.summary->kind, lookup.summary->rrsets,
                                  [&](const Rrset& rrset) { return zone_ttl(lookup, rrset); })
            : model_.ttl.apply(cache::AnswerKind::kPositive, wire::Section::kAnswer,
                               zone_ttl(lookup, lookup.zone_lifetime));
    return std::min(lifetime, kLongestTtl);
  }

 private:
  using RrsetTest = std::function<bool(size_t rrset)>;

  uint32_t zone_ttl(const Lookup& lookup, uint32_t recovered) const {
    return lookup.ttl_is_assumed ? model_.assumed_ttl.value_or(recovered) : recovered;
  }
  uint32_t zone_ttl(const Lookup& lookup, const Rrset& rrset) const {
    return zone_ttl(lookup, std::min(rrset.ttl, rrset.most_ttl));
  }

  void read_records();
  void add_whole();

  // For models that store RRsets; see answer_splitter_rrsets.cpp.
  void split_by_rrset();
  void add_rrsets();
  void add_shared_rrsets();
  void add_rrset(Role role, const cache::KeyFields& key, size_t rrset);
  AnswerPart* add_part(Role role, const cache::KeyFields& key, const RrsetTest& includes);
  std::optional<wire::Name> alias_target(size_t rrset) const;
  uint8_t links_after(size_t rrset) const;
  wire::Name last_name() const;
  wire::Name owner_of(size_t rrset) const;

  const Model model_;
  PartDescriber describer_;
  wire::AnswerReader reader_;

  // Of the answer that was split last
  const Lookup* lookup_ = nullptr;
  const cache::Key* key_ = nullptr;
  wire::Answer whole_;
  AnswerSummary summary_;  // only where RRsets are stored, as is the rest but for the parts
  Rrset sole_rrset_;
  std::vector<size_t> aliases_;  // their RRsets, from the question's name on
  std::vector<cache::KeyBuffer> keys_;
  std::vector<wire::Record> records_;
  std::vector<AnswerPart> parts_;
};

}  // namespace dnscachesim::replay
