#include "replay/studies/sizing/belady.h"

#include <stdexcept>

#include "replay/resolver/model/observer.h"

namespace dnscachesim::replay {
namespace {

using cache::Handle;
using NextUse = Future::NextUse;

struct [[gnu::packed, gnu::may_alias]] Place {
  uint32_t index;  // in the heap
};

class Belady final : public cache::Policy {
 public:
  Belady(cache::Entries& entries, const Future& future, uint32_t node,
         std::function<uint64_t()> position, const Model& model)
      : Policy(entries),
        future_(future),
        node_(node),
        position_(std::move(position)),
        stale_window_(model.stale_window),
        meets_only_queried_key_(model.storage == Storage::kMessages &&
                                model.fetch_time.is_instant() && model.fetches_in_one_step() &&
                                !model.front) {}

  size_t node_size() const override { return sizeof(Place); }

  void insert(Handle entry, const cache::Arrival& /*arrival*/) override {
    heap_.emplace_back();
    settle(heap_.size() - 1, rank(entry));
  }
  void touch(Handle entry, cache::KeyHash /*hash*/) override {
    settle(index_of(entry), rank(entry));
  }
  void renewed(Handle entry, uint32_t /*old_charge*/, uint32_t /*new_charge*/) override {
    settle(index_of(entry), rank(entry));
  }
  void moved(Handle /*from*/, Handle to) override { heap_[index_of(to)].entry = to; }

  cache::Victim evict() override {
    const Handle entry = heap_.front().entry;
    remove(entry);
    return victim(entry);
  }

  void remove(Handle entry) override {
    const Ranked last = heap_.back();
    heap_.pop_back();
    if (last.entry != entry) settle(index_of(entry), last);
  }

 private:
  struct Ranked {
    uint32_t next_hit;  // the number of that use
    Handle entry;
  };

  size_t index_of(Handle entry) const { return entries().node<Place>(entry).index; }

  NextUse next_use(Handle entry) {
    const uint64_t now = position_();
    if (meets_only_queried_key_) return future_.use(now).next;
    const cache::KeyHash key = entries().hash(entry);
    const NextUse* known = next_use_by_key_.find(key);
    NextUse use = known != nullptr ? *known : future_.first_use_of(hash_at_node(key, node_));
    while (use.number != NextUse::kNever && future_.use(use.number).position <= now)
      use = future_.use(use.number).next;
    return next_use_by_key_[key] = use;
  }

  Ranked rank(Handle entry) {
    const NextUse use = next_use(entry);
    const bool is_servable_then =
        use.second < uint64_t{entries().header(entry).expiry} + stale_window_;
    return {is_servable_then ? use.number : NextUse::kNever, entry};
  }

  // Fills the hole at `at` with `item`, moving the hole up or down as the order requires.
  void settle(size_t at, Ranked item) {
    for (; at > 0 && heap_[(at - 1) / 2].next_hit < item.next_hit; at = (at - 1) / 2)
      put(at, heap_[(at - 1) / 2]);
    for (size_t child = 2 * at + 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1].next_hit > heap_[child].next_hit) ++child;
      if (heap_[child].next_hit <= item.next_hit) break;
      put(at, heap_[child]);
    }
    put(at, item);
  }

  void put(size_t at, Ranked item) {
    heap_[at] = item;
    entries().node<Place>(item.entry).index = static_cast<uint32_t>(at);
  }

  const Future& future_;
  uint32_t node_;
  std::function<uint64_t()> position_;
  cache::HashTable<NextUse> next_use_by_key_;  // as far as the key was last looked at
  uint32_t stale_window_;
  bool meets_only_queried_key_;  // then each query is one use, and no search is needed
  std::vector<Ranked> heap_;     // the furthest hit first
};

}  // namespace

Future::Future(const QueryLog& log) {
  uint32_t position = 0;
  for (QueryLog::Reader reader(log, false); reader.next();) {
    QueryBatch& batch = reader.last_layer();
    for (const Query& query : batch.queries()) {
      for (const AnswerPart& part : batch.answer_to(query).parts) {
        if (part.role != Role::kNeeded) continue;
        if (uses_.size() == NextUse::kNever)
          throw std::runtime_error(
              "belady can foresee at most 4 billion lookups; use --sample or --limit");
        const auto number = static_cast<uint32_t>(uses_.size());
        Ends& ends = ends_[hash_at_node(part.key.hash(), query.node)];
        const bool is_first = ends.first.number == NextUse::kNever;
        (is_first ? ends.first : uses_[ends.last].next) = {number, query.asked.second};
        ends.last = number;
        uses_.push_back({position});
      }
      ++position;
    }
  }
}

std::unique_ptr<cache::Policy> make_belady(cache::Entries& entries, const Future& future,
                                           uint32_t node, std::function<uint64_t()> position,
                                           const Model& model) {
  return std::make_unique<Belady>(entries, future, node, std::move(position), model);
}

}  // namespace dnscachesim::replay
