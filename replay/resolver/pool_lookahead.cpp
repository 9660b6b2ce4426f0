#include "replay/resolver/pool_lookahead.h"

#include "replay/resolver/fetch/assumed_answers.h"

namespace dnscachesim::replay {
namespace {

// Each stage needs what the one before has loaded.
constexpr size_t kTablesAhead = 14;
constexpr size_t kEntriesAhead = 8;
constexpr size_t kNeighboursAhead = 3;

// A plain answer's shared RRset has the key of its message.
template <typename Visitor>
void for_each_likely_pool(ResolverCache<CacheStore>& cache, Visitor visit) {
  cache.pools().for_each([&](const Pool<CacheStore>& pool, PoolKind kind, const Room& /*room*/) {
    if (kind != PoolKind::kDelegations) visit(pool);
  });
}

void preload_for_miss(ResolverCache<CacheStore>& cache, const cache::Key& question) {
  const Model& model = cache.model();
  Pools<CacheStore>& pools = cache.pools();
  cache::KeyBuffer bytes;
  if (model.storage == Storage::kRrsets) {
    pools.main().preload(question.with(question.name(), wire::type::kCname, bytes).hash());
    pools.main().store().preload(question.with(question.name(), kEveryType, bytes).hash());
  }
  if (!model.recursion) return;
  const bool is_shared = model.storage == Storage::kMessagesOverRrsets;
  (is_shared ? pools.rrsets().pool() : pools.for_delegations())
      .preload(AssumedAnswers::delegation_key(likely_domain(question.name()), bytes).hash());
  if (is_shared)
    pools.rrsets().pool().store().preload(
        question.with(question.name(), wire::type::kCname, bytes).hash());
}

}  // namespace

[[gnu::flatten]] void PoolLookahead::reach(std::span<const Query> coming) const {
  if (coming.size() > kTablesAhead) {
    const Query& query = coming[kTablesAhead];
    for_each_likely_pool(*caches_[query.node],
                         [&](const auto& pool) { pool.preload(query.key.hash()); });
  }
  if (coming.size() > kEntriesAhead) {
    const Query& query = coming[kEntriesAhead];
    uint32_t expiry = 0;
    for_each_likely_pool(*caches_[query.node], [&](const auto& pool) {
      expiry = std::max(expiry, pool.preload_entry(query.key.hash()));
    });
    if (expiry <= query.asked.second) preload_for_miss(*caches_[query.node], query.key);
  }
  if (coming.size() > kNeighboursAhead) {
    const Query& query = coming[kNeighboursAhead];
    for_each_likely_pool(*caches_[query.node], [&](const auto& pool) {
      pool.store().preload_neighbours(query.key.hash());
    });
  }
}

}  // namespace dnscachesim::replay
