#include "cache/api/dnscachesim/response_cache.h"

#include <bitset>
#include <stdexcept>

#include "cache/cache.h"
#include "cache/rules/freshness.h"
#include "cache/rules/key_rule.h"
#include "cache/rules/lifetime.h"

namespace dnscachesim {
namespace {

using cache::Capacity;

constexpr size_t kLeastUdpSize = 512;  // RFC 6891 §6.2.3

Capacity capacity_of(const ResponseCache::Options& options) {
  if (options.max_entries != 0 && options.max_bytes != 0) {
    throw std::invalid_argument("a cache takes max_entries or max_bytes, not both");
  }
  if (options.max_bytes != 0) return {Capacity::Unit::kBytes, options.max_bytes};
  return options.max_entries != 0 ? Capacity{.limit = options.max_entries} : Capacity{};
}

std::optional<wire::Message> parse_lookup(Bytes bytes) {
  wire::Message message;
  if (message.parse(bytes) != wire::ParseError::kNone || !message.has_question() ||
      message.opcode() != wire::kOpcodeQuery || message.qtype() == wire::type::kAxfr ||
      message.qtype() == wire::type::kIxfr) {
    return std::nullopt;
  }
  return message;
}

}  // namespace

class ResponseCache::State {
 public:
  explicit State(const Options& options)
      : cache_(cache::layout_named(options.layout).make(), cache::policy_named(options.policy).make,
               capacity_of(options)) {}

  void advance_to(uint32_t now) { now_ = std::max(now_, now); }

  bool store(const wire::Message& response) {
    cache::TagBuffer tag;
    cache::KeyBuffer buffer;
    const cache::Key key = cache::Key::encode(cache::key_fields_of(response, tag), buffer.data());
    const wire::Answer answer = reader_.read(response, key.name());
    const cache::AnswerKind kind = cache::kind_of(answer, response.qtype());
    const uint32_t lifetime = cache::limit_ttls(reader_.records(), kind, {});
    if (lifetime == 0) return false;

    if (const auto subnet = response.client_subnet()) {
      prefixes_.set(std::min(subnet->scope_prefix, subnet->source_prefix));
    }
    const cache::Handle existing = cache_.find(key);
    if (existing != cache::kNoHandle) cache_.touch(existing, key.hash());
    return cache_.store(key, answer,
                        {.now = now_,
                         .expiry = now_ + std::min(lifetime, UINT32_MAX - now_),
                         .has_dnssec = cache::has_dnssec_proofs(answer.records, response.qtype()),
                         .is_failure = kind == cache::AnswerKind::kFailure},
                        existing);
  }

  // The entry for the longest prefix of the client's subnet wins (RFC 7871 §7.3.2).
  Bytes answer(const wire::Message& message, Transport transport) {
    cache::Query query = cache::Query::from(message);
    if (transport == Transport::kUdp) {
      query.size_limit = std::max<size_t>(message.udp_size(), kLeastUdpSize);
    }
    cache::TagBuffer tag;
    cache::KeyFields fields = cache::key_fields_of(message, tag);
    if (!query.subnet) return respond(fields, query);
    for (int prefix = query.subnet->source_prefix; prefix >= 0; --prefix) {
      if (!prefixes_.test(static_cast<size_t>(prefix))) continue;
      query.subnet->scope_prefix = static_cast<uint8_t>(prefix);
      fields.tag = cache::subnet_tag(*query.subnet, query.subnet->scope_prefix, tag);
      if (const Bytes response = respond(fields, query); !response.empty()) return response;
    }
    return {};
  }

  cache::MemoryUsage usage() const { return cache_.usage(); }

 private:
  Bytes respond(const cache::KeyFields& fields, const cache::Query& query) {
    cache::KeyBuffer buffer;
    const cache::Key key = cache::Key::encode(fields, buffer.data());
    const cache::Handle entry = cache_.find(key);
    if (entry == cache::kNoHandle ||
        cache::freshness_of(cache_.header(entry), now_) == cache::Freshness::kGone)
      return {};
    cache_.touch(entry, key.hash());
    return cache_.respond(entry, key.hash(), query, now_, writer_);
  }

  cache::Cache cache_;
  wire::AnswerReader reader_;
  cache::ResponseWriter writer_;
  std::bitset<129> prefixes_{1};  // the lengths that keys have had, so that no others are tried
  uint32_t now_ = 0;
};

ResponseCache::ResponseCache() : ResponseCache(Options{}) {}
ResponseCache::ResponseCache(const Options& options) : state_(std::make_unique<State>(options)) {}
ResponseCache::ResponseCache(ResponseCache&& other) noexcept = default;
ResponseCache& ResponseCache::operator=(ResponseCache&& other) noexcept = default;
ResponseCache::~ResponseCache() = default;

bool ResponseCache::store(Bytes response, uint32_t now) {
  state_->advance_to(now);
  const std::optional<wire::Message> message = parse_lookup(response);
  return message && message->is_response() && !message->has_flag(wire::flag::kTruncated) &&
         state_->store(*message);
}

Bytes ResponseCache::answer(Bytes query, uint32_t now, Transport transport) {
  state_->advance_to(now);
  const std::optional<wire::Message> message = parse_lookup(query);
  return message && !message->is_response() ? state_->answer(*message, transport) : Bytes();
}

ResponseCache::Memory ResponseCache::memory() const {
  const cache::MemoryUsage usage = state_->usage();
  return {usage.entries, usage.payload_bytes, usage.allocated_bytes, usage.resident_bytes};
}

}  // namespace dnscachesim
