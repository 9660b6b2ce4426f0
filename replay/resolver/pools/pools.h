// The pools of one resolver, and which of them an entry belongs in.
#pragma once

#include "replay/resolver/pools/shared_rrsets.h"

namespace dnscachesim::replay {

template <typename Store>
class Pools {
 public:
  using Held = typename Pool<Store>::Held;

  struct Entry {
    Pool<Store>* pool;
    Held held;
  };

  Pools(const PoolPlace& place, const typename Store::Spec& spec)
      : main_(place, spec_for(place.model.main_pool, place, spec)), model_(place.model) {
    if constexpr (!Store::kIsForSimpleModels) {
      const PoolPlace unobserved{place.model, place.tally, place.node};
      if (model_.negative_pool)
        negative_.emplace(place, spec_for(*model_.negative_pool, place, spec));
      if (model_.delegation_pool && model_.recursion)
        delegations_.emplace(unobserved, spec_for(*model_.delegation_pool, place, spec));
      if (model_.storage == Storage::kMessagesOverRrsets) rrsets_.emplace(unobserved);
    }
  }

  /// Of two that are as fresh, the negative one answers.
  Entry find(const cache::Key& key, uint32_t now) {
    const Entry entry{&main_, main_.find(key, now)};
    if (!has_negative()) return entry;
    const Entry negative{&*negative_, negative_->find(key, now)};
    const bool is_better = negative.held.freshness <= entry.held.freshness;
    return is_better && negative.held.exists() ? negative : entry;
  }

  Pool<Store>& main() { return main_; }
  Pool<Store>& for_part(const AnswerPart& part) {
    return has_negative() && (part.is_negative || part.is_failure) ? *negative_ : main_;
  }
  /// Only with `Storage::kMessagesOverRrsets`.
  SharedRrsets& rrsets() { return *rrsets_; }
  /// Unless they are among the shared RRsets.
  Pool<Store>& for_delegations() { return delegations_ ? *delegations_ : main_; }

  /// Calls `visit` with each pool, its kind and its room.
  template <typename Visitor>
  void for_each(Visitor visit) {
    visit(main_, PoolKind::kMain, model_.main_pool);
    if constexpr (!Store::kIsForSimpleModels) {
      if (negative_) visit(*negative_, PoolKind::kNegative, *model_.negative_pool);
      if (delegations_) visit(*delegations_, PoolKind::kDelegations, *model_.delegation_pool);
      if (rrsets_) visit(rrsets_->pool(), PoolKind::kRrsets, model_.rrset_pool);
    }
  }

 private:
  static typename Store::Spec spec_for(const Room& room, const PoolPlace& place,
                                       typename Store::Spec spec) {
    if constexpr (!Store::kIsForSimpleModels) {
      spec.capacity = room.given(place.model.size.value_or(spec.capacity));
      if (spec.policy_at) spec.policy = spec.policy_at(place.node);
      if (!place.model.policy.empty()) spec.policy = cache::policy_named(place.model.policy).make;
    }
    return spec;
  }

  bool has_negative() const { return !Store::kIsForSimpleModels && negative_; }

  Pool<Store> main_;
  const Model& model_;
  std::optional<Pool<Store>> negative_;
  std::optional<Pool<Store>> delegations_;
  std::optional<SharedRrsets> rrsets_;
};

}  // namespace dnscachesim::replay
