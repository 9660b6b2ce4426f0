#include "replay/resolver/fetch/assumed_answers.h"

#include <fmt/format.h>

#include "replay/resolver/capture/entry_shape.h"
#include "replay/trace/zones/zone_map.h"

namespace dnscachesim::replay {
namespace {

using wire::Section;

constexpr std::array<uint8_t, 1> kUnaskedTag{0xFF};
constexpr std::array<uint8_t, 4> kAddress{192, 0, 2, 1};
constexpr size_t kSoaNumbersSize = 20;
constexpr size_t kServerLabelSize = 4;
constexpr uint8_t kMostServers = 13;
constexpr size_t kKeptAddresses = 1024;

// Appends `nsX.` and as much of the apex as fits.
void add_server_name(wire::Name apex, uint8_t number, std::vector<uint8_t>& out) {
  while (apex.size() + kServerLabelSize > wire::kMaxNameSize) apex = apex.parent();
  out.insert(out.end(), {3, 'n', 's', static_cast<uint8_t>('a' + number % kMostServers)});
  out.insert(out.end(), apex.bytes().begin(), apex.bytes().end());
}

}  // namespace

cache::Key AssumedAnswers::delegation_key(wire::Name apex, cache::KeyBuffer& out) {
  return cache::Key::encode({.name = apex, .type = wire::type::kNs, .tag = kUnaskedTag},
                            out.data());
}

const AnswerPart& AssumedAnswers::delegation(wire::Name apex, const Zone& zone) {
  start();
  const uint8_t servers = std::min(zone.servers, kMostServers);
  for (uint8_t number = 0; number < servers; ++number) add_server_name(apex, number, data_);
  const size_t size = data_.size() / servers;
  for (size_t at = 0; at < data_.size(); at += size)
    add_record(apex, wire::type::kNs, zone.delegation_ttl, Bytes(data_).subspan(at, size));
  const bool is_shared = model_.storage == Storage::kMessagesOverRrsets;
  cache::KeyBuffer bytes;
  add_part(is_shared ? Role::kShared : Role::kExtra, delegation_key(apex, bytes).fields(),
           wire::rcode::kNoError);
  return parts_.back();
}

Answer AssumedAnswers::server_address(uint32_t run_by, uint8_t number) {
  const uint64_t server = uint64_t{run_by} * kMostServers + number % kMostServers;
  if (server >= kKeptAddresses) return make_server_address(run_by, number);
  kept_addresses_.resize(kKeptAddresses);
  KeptAddress& kept = kept_addresses_[server];
  if (kept.packed.empty()) {
    pack_answer(make_server_address(run_by, number), kept.packed);
    kept.answer = kept.unpacker.unpack(kept.packed.data());
  }
  return kept.answer;
}

Answer AssumedAnswers::make_server_address(uint32_t run_by, uint8_t number) {
  start();
  wire::NameBuffer bytes;
  const auto domain = wire::name_from_text(fmt::format("{:08x}.invalid", run_by), bytes);
  add_server_name(domain.value_or(wire::Name()), number, data_);
  const wire::Name server(data_);
  add_record(server, wire::type::kA, ZoneMap::kAssumedDelegationTtl, kAddress);
  return finish({.name = server, .type = wire::type::kA, .tag = kUnaskedTag},
                wire::rcode::kNoError);
}

Answer AssumedAnswers::denial(wire::Name name, uint16_t type, uint16_t rcode, wire::Name apex,
                              const Zone& zone) {
  start();
  add_server_name(apex, 0, data_);
  add_server_name(apex, 1, data_);  // for the mailbox
  data_.resize(data_.size() + kSoaNumbersSize, 0x7F);
  add_record(apex, wire::type::kSoa, zone.negative_ttl, data_);
  const bool covers_types = rcode == wire::rcode::kNxDomain && model_.nxdomain_covers_types;
  return finish({name, covers_types ? kEveryType : type}, rcode);
}

Answer AssumedAnswers::failure(const cache::Key& key) {
  start();
  AnswerPart& part = parts_.emplace_back();
  part.key = key;
  part.contents.rcode = wire::rcode::kServFail;
  part.is_failure = true;
  part.lifetime = part.zone_lifetime = std::min(model_.ttl.servfail, kLongestTtl);
  describer_.describe(part, [&] { return shape_of_records(key, part.contents); });
  return {parts_};
}

void AssumedAnswers::start() {
  records_.clear();
  parts_.clear();
  data_.clear();
}

void AssumedAnswers::add_record(wire::Name owner, uint16_t type, uint32_t ttl, Bytes data) {
  const bool denies = type == wire::type::kSoa;
  const Section section = denies ? Section::kAuthority : Section::kAnswer;
  const auto kind = denies ? cache::AnswerKind::kNegative : cache::AnswerKind::kPositive;
  records_.push_back({owner, type, wire::kClassIn,
                      std::min(model_.ttl.apply(kind, section, ttl), kLongestTtl), section, data});
}

Answer AssumedAnswers::finish(const cache::KeyFields& key, uint16_t rcode) {
  if (model_.storage == Storage::kMessagesOverRrsets) {
    const wire::Record& record = records_.front();
    add_part(Role::kShared, shared_fields(record.owner, record.type, key, record.section), rcode);
  }
  add_part(Role::kExtra, key, rcode);
  return {parts_};
}

void AssumedAnswers::add_part(Role role, const cache::KeyFields& key, uint16_t rcode) {
  const wire::Record& first = records_.front();
  AnswerPart& part = parts_.emplace_back();
  part.role = role;
  part.key = cache::Key::encode(key, keys_[parts_.size() - 1].data());
  part.contents = {.rcode = rcode, .records = records_};
  part.is_assumed = true;
  part.is_negative = part.is_aside = first.section != Section::kAnswer;
  part.lifetime = part.zone_lifetime = first.ttl;
  describer_.describe(part, [&] {
    constexpr size_t kFixedBytes = wire::kHeaderSize + 4 + 12 + 11;  // question, SOA and OPT
    EntryShape shape = shape_of_records(part.key, part.contents);
    shape.is_negative = part.is_negative;
    if (part.is_negative)
      shape.denial_bytes = static_cast<uint32_t>(kFixedBytes + key.name.size() + first.data.size());
    return shape;
  });
}

}  // namespace dnscachesim::replay
