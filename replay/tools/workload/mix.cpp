#include "replay/tools/workload/mix.h"

namespace dnscachesim::replay {
namespace {

using wire::Section;

constexpr uint64_t kMaxAliases = 3, kMaxRecords = 4;

// Each use of a name's random numbers has its own stream, so one setting never shifts another's.
enum class Purpose : uint8_t { kSite = 1, kTtl, kTarget, kTailoring, kRecords, kSignature };

SplitMix random_of(const SyntheticName& name, Purpose purpose, uint16_t type = 0) {
  return name.random_for(uint64_t{type} << 8 | static_cast<uint8_t>(purpose));
}

uint16_t draw_type(SplitMix& random) {
  const uint64_t percent = random.below(100);
  if (percent < 56) return wire::type::kA;
  return percent < 56 + 25 ? wire::type::kAaaa : wire::type::kTxt;
}

}  // namespace

Bytes Mix::query(const MixQuery& asked) {
  const Site site = site_of(asked);
  builder_.begin(asked.id, wire::flag::kRecursionDesired);
  builder_.add_question(site.name.name(), site.type);
  return finish(site, asked, 0);
}

Bytes Mix::response(const MixQuery& asked) {
  using namespace wire::flag;
  const Site site = site_of(asked);
  builder_.begin(asked.id, kResponse | kRecursionDesired | kRecursionAvailable);
  if (site.is_signed) builder_.set_flag(kAuthenticData);
  if (site.outcome == Outcome::kNxDomain) builder_.set_flag(wire::rcode::kNxDomain);
  builder_.add_question(site.name.name(), site.type);
  uint8_t scope = 0;
  if (site.outcome == Outcome::kRecords) {
    scope = add_records(site, site.name, asked);
  } else if (site.outcome == Outcome::kAlias) {
    scope = add_records(site, add_aliases(site), asked);
  } else {
    add_denial(site);
  }
  return finish(site, asked, scope);
}

Mix::Site Mix::site_of(const MixQuery& asked) const {
  const SyntheticName name(settings_.seed, asked.kind, asked.number);
  if (asked.kind == NameKind::kFlood) return {name, wire::type::kA, Outcome::kNxDomain, false};
  SplitMix random = random_of(name, Purpose::kSite);
  const uint16_t type = draw_type(random);
  const bool is_signed = random.unit() < settings_.dnssec_share;
  const double point = random.unit();
  Outcome outcome = Outcome::kRecords;
  if (point < settings_.negative_share) {
    outcome = random.below(3) == 0 ? Outcome::kNoData : Outcome::kNxDomain;
  } else if (1 - point <= settings_.cname_share) {
    outcome = Outcome::kAlias;
  }
  return {name, type, outcome, is_signed};
}

uint32_t Mix::ttl_of(const SyntheticName& owner, uint16_t type) const {
  return settings_.ttls[random_of(owner, Purpose::kTtl, type).below(settings_.ttls.size())];
}

// Returns the end of the chain. All that follows the first alias is shared with other sites.
SyntheticName Mix::add_aliases(const Site& site) {
  const uint64_t chain = random_of(site.name, Purpose::kTarget).next() % settings_.cname_targets;
  SyntheticName owner = site.name;
  for (uint64_t link = 0; link <= chain % kMaxAliases; ++link) {
    const SyntheticName target(settings_.seed, NameKind::kTarget, chain * kMaxAliases + link);
    const wire::Record alias{.owner = owner.name(),
                             .type = wire::type::kCname,
                             .ttl = ttl_of(owner, wire::type::kCname),
                             .data = target.name().bytes()};
    add(alias, site);
    sign(alias, owner, site);
    owner = target;
  }
  return owner;
}

// Returns the ECS scope of the records.
uint8_t Mix::add_records(const Site& site, const SyntheticName& owner, const MixQuery& asked) {
  SplitMix random = random_of(owner, Purpose::kRecords, site.type);
  const uint64_t count = 1 + random.below(kMaxRecords);
  const bool tailored =
      asked.subnet && random_of(owner, Purpose::kTailoring).unit() < settings_.ecs_share;
  if (tailored) {
    const wire::ClientSubnet network = asked.subnet->cut_to(settings_.ecs_scope);
    random = SplitMix(mix_bits(random.next() + load_be32(network.address.data())));
  }
  wire::Record record{.owner = owner.name(), .type = site.type, .ttl = ttl_of(owner, site.type)};
  for (uint64_t i = 0; i < count; ++i) {
    record.data = {data_.data(), put_address_or_text(data_.data(), site.type, random)};
    add(record, site);
  }
  sign(record, owner, site);
  return tailored ? settings_.ecs_scope : 0;
}

// RFC 2308 §2, RFC 4035 §3.1.3.
void Mix::add_denial(const Site& site) {
  const wire::Name zone = site.name.zone();
  // A flood's names share a zone, and so one SOA.
  const SyntheticName first_of_flood(settings_.seed, NameKind::kFlood, 0);
  const SyntheticName& holder = zone == first_of_flood.zone() ? first_of_flood : site.name;
  wire::Record record{.owner = zone,
                      .type = wire::type::kSoa,
                      .ttl = ttl_of(holder, wire::type::kSoa),
                      .section = Section::kAuthority};
  record.data = {data_.data(), put_soa(data_.data(), zone, record.ttl)};
  add(record, site);
  if (!site.is_signed) return;
  sign(record, site.name, site);
  if (site.outcome == Outcome::kNoData) record.owner = site.name.name();
  record.type = wire::type::kNsec;
  record.data = {data_.data(), put_nsec(data_.data(), zone)};
  add(record, site);
  sign(record, site.name, site);
}

void Mix::add(const wire::Record& record, const Site& site) {
  if (record.owner == site.name.name()) {
    builder_.add_for_question(record);
  } else {
    builder_.add(record);
  }
}

// Signs the RRset that `last` ends, in the zone of `holder`.
void Mix::sign(const wire::Record& last, const SyntheticName& holder, const Site& site) {
  if (!site.is_signed) return;
  SplitMix random = random_of(holder, Purpose::kSignature, last.type);
  const SignedSet set{last.owner, holder.zone(), last.type, last.ttl};
  wire::Record signature = last;
  signature.type = wire::type::kRrsig;
  signature.data = {data_.data(), put_rrsig(data_.data(), set, random)};
  add(signature, site);
}

Bytes Mix::finish(const Site& site, const MixQuery& asked, uint8_t scope) {
  builder_.add_opt(kUdpSize, site.is_signed);
  if (asked.subnet) {
    wire::ClientSubnet subnet = *asked.subnet;
    subnet.scope_prefix = scope;
    builder_.add_option(wire::option::kClientSubnet, subnet.write(data_.data()));
  }
  return builder_.bytes();
}

}  // namespace dnscachesim::replay
