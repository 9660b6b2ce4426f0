#include "replay/resolver/model/node.h"

namespace dnscachesim::replay {

Node::Node(const CacheSpec& spec, const Model& model)
    : cache_(spec.keeps_sizes_only ? std::make_unique<SizesLayout>() : spec.layout->make(),
             spec.policy, spec.capacity, model.seed),
      real_alignment_(spec.keeps_sizes_only ? spec.layout->make()->alignment() : 0) {
  if (spec.keeps_sizes_only) sizes_layout_ = static_cast<SizesLayout*>(&cache_.layout());
  if (!model.needs_notes()) return;
  cache_.on_departure([this](cache::KeyHash hash) {
    count_modelled(notes_[hash].stored, -1);
    notes_.erase(hash);
  });
}

bool Node::store(const Steps& steps, size_t index, const Plan* plan, uint32_t expiry,
                 cache::Handle existing) {
  const Step& step = steps.steps[index];
  cache::Admission admission{.now = step.second, .expiry = expiry, .has_dnssec = step.has_dnssec};
  if (!steps.notes.empty()) {
    // Before the cache has it, since making room may evict this very entry.
    StepNote& stored = notes_[step.hash].stored;
    count_modelled(stored, -1);
    stored = steps.notes[index];
    count_modelled(stored, +1);
    admission.weight = std::max<uint32_t>(1, stored.setting_bytes);
  }
  const bool kept = sizes_layout_ != nullptr
                        ? cache_.store_staged(step.hash, stage_size(step), admission, existing)
                        : cache_.store(plan->key(index), plan->answer(index), admission, existing);
  if (const EntryNote* orphan = kept ? nullptr : note(step.hash)) {
    count_modelled(orphan->stored, -1);
    notes_.erase(step.hash);
  }
  return kept;
}

cache::EntrySize Node::stage_size(const Step& step) {
  const uint32_t real = allocated_bytes_for(step.size);
  const uint32_t own = allocated_for_block(cache_.block_size(sizeof(SizesLayout::Body), 1));
  return sizes_layout_->stage_size(step.hash, static_cast<int32_t>(real - own));
}

void Node::count_modelled(const StepNote& note, int sign) {
  modelled_.setting += sign * int64_t{note.setting_bytes};
  modelled_.reported += sign * int64_t{note.reported_bytes};
  modelled_.resident += sign * int64_t{note.resident_bytes};
}

uint32_t Node::use_shared(const Step& step, uint32_t lifetime, std::optional<uint32_t> leeway) {
  if (shared_expiries_.size() > shared_to_prune_at_) {
    shared_expiries_.erase_if([&](uint32_t expiry) { return expiry < step.second; });
    shared_to_prune_at_ = 2 * shared_expiries_.size() + 1024;
  }
  uint32_t& expiry = shared_expiries_[step.hash];
  const bool is_live =
      expiry != 0 && (leeway ? step.second + *leeway < expiry
                             : step.second < expiry + (step.has_extra_second ? 1 : 0));
  if (!is_live || expiry > step.second + lifetime) expiry = step.second + lifetime;
  return expiry - step.second;
}

}  // namespace dnscachesim::replay
