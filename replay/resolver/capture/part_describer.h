#pragma once

#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/digest.h"
#include "replay/resolver/model/model.h"

namespace dnscachesim::replay {

/// Works out a part's sizes and digest from its records, and drops those that no store will keep.
class PartDescriber {
 public:
  /// `model` outlives it. With `sized_in`, parts get the size that they would have in that layout.
  PartDescriber(const Model& model, const cache::LayoutInfo* sized_in)
      : model_(model),
        layout_(sized_in != nullptr ? sized_in->make() : nullptr),
        has_work_(model.needs_metadata() || layout_) {}

  bool has_work() const { return has_work_; }

  /// `shape_of` gives the part's `EntryShape`, and is called only if that is needed.
  template <typename ShapeOf>
  void describe(AnswerPart& part, ShapeOf shape_of) {
    const bool is_shared = part.role == Role::kShared;
    if (model_.tracks_freshness) part.digest = digest_of_contents(part.contents);
    if (model_.sizes) {
      const SizeModels& sizes = is_shared ? model_.rrset_sizes : *model_.sizes;
      const EntryShape shape = shape_of();
      part.modelled = {sizes.setting.bytes(shape), sizes.reported.bytes(shape),
                       sizes.resident.bytes(shape)};
    }
    if (!layout_ && !is_shared) return;
    if (!is_shared) part.size = layout_->stage(part.key, part.contents, 0);
    part.key = cache::Key::from_hash(part.key.hash());
    part.contents = {};
  }

 private:
  // Of what a client acts on: signatures and the other sections may differ without a change.
  static uint32_t digest_of_contents(const wire::Answer& contents) {
    uint64_t digest = contents.rcode;
    for (const wire::Record& record : contents.records) {
      if (record.section == wire::Section::kAnswer && record.type != wire::type::kRrsig)
        digest += digest_of(record);
    }
    return static_cast<uint32_t>(digest);
  }

  const Model& model_;
  std::unique_ptr<cache::Layout> layout_;
  bool has_work_;
};

}  // namespace dnscachesim::replay
