#include "replay/resolver/fetch/open_fetches.h"

#include <cassert>

namespace dnscachesim::replay {

Fetch& OpenFetches::draft(const Request& request) {
  if (draft_ == nullptr && free_slots_.empty()) draft_ = &slots_.emplace_back();
  if (draft_ == nullptr) {
    draft_ = free_slots_.back();
    free_slots_.pop_back();
  }
  Fetch& fetch = *draft_;
  static_cast<Request&>(fetch) = request;
  fetch.walk = {};
  fetch.has_lost = false;
  fetch.backing = {};
  fetch.waiters.clear();
  return fetch;
}

void OpenFetches::open(Fetch& fetch) {
  assert(&fetch == draft_ && find(fetch.query.key.hash(), fetch.link) == nullptr);
  draft_ = nullptr;
  fetch.is_open = true;
  fetch.packed.clear();
  pack_key(fetch.query.key, fetch.packed);
  pack_key(fetch.backing.key, fetch.packed);
  pack_answer(fetch.answer, fetch.packed);
  const uint8_t* at = fetch.packed.data();
  fetch.query.key = unpack_key(at);
  fetch.backing.key = unpack_key(at);
  fetch.answer = fetch.unpacker.unpack(at);
  if (model_.joins_fetches) {
    by_key_[fetch.query.key.hash()] = &fetch;
    by_key_[fetch.link] = &fetch;
  }

  fetch.is_kept =
      static_cast<double>(kept_) < model_.retries.kept_share * static_cast<double>(limit());
  kept_ += fetch.is_kept ? 1 : 0;
  waited_for_ += fetch.is_for_client() ? 1 : 0;
  if (limit() == 0 || fetch.is_kept) return;
  oldest_not_kept();  // drops those that have ended
  not_kept_.push_back(fetch.ticket());
}

void OpenFetches::close(Fetch& fetch) {
  assert(fetch.is_open);
  by_key_.erase(fetch.query.key.hash());
  by_key_.erase(fetch.link);
  kept_ -= fetch.is_kept ? 1 : 0;
  waited_for_ -= fetch.is_for_client() ? 1 : 0;
  fetch.is_open = false;
  ++fetch.generation;
  free_slots_.push_back(&fetch);
}

Fetch* OpenFetches::oldest_not_kept() {
  while (!not_kept_.empty() && not_kept_.front().get() == nullptr) not_kept_.pop_front();
  return not_kept_.empty() ? nullptr : not_kept_.front().get();
}

// A refresh is never ousted, and shields those that came after it (Unbound's
// `mesh_make_new_space`).
Fetch* OpenFetches::one_to_oust(Micros now) {
  Fetch* oldest = oldest_not_kept();
  const bool may_go = oldest != nullptr && oldest->is_for_client() &&
                      now - oldest->query.asked.exact >= model_.retries.ousts_after;
  return may_go ? oldest : nullptr;
}

}  // namespace dnscachesim::replay
