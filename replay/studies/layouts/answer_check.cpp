#include "replay/studies/layouts/answer_check.h"

#include <fmt/format.h>

#include "replay/resolver/model/digest.h"
#include "replay/tools/workload/query_for.h"

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kAnswersToCheck = 1000;
constexpr uint32_t kAges[] = {2, 45, 1000, 1'000'000};  // seconds
constexpr uint16_t kUnusedType = 65534;                 // private (RFC 6895 §3.1)

using Fault = std::optional<std::string>;

// A message's records, with nothing left of their order, compression or letter case.
class Records {
 public:
  struct Item {
    uint64_t digest;
    const wire::Record* record;
  };

  void assign(const wire::Message& message) {
    items_.clear();
    const wire::Name name = wire::fold_case(message.qname(), name_.data());
    for (const wire::Record& record : reader_.read(message, name).records) {
      items_.push_back({digest_of(record), &record});
    }
  }

  const std::vector<Item>& items() const { return items_; }

  /// The greatest TTL among the records that equal `item`, if there are any.
  std::optional<uint32_t> ttl_of(const Item& item) const {
    std::optional<uint32_t> ttl;
    for (const auto& [digest, record] : items_) {
      if (digest == item.digest) ttl = std::max(ttl.value_or(0), record->ttl);
    }
    return ttl;
  }

 private:
  wire::NameBuffer name_{};
  wire::AnswerReader reader_;
  std::vector<Item> items_;
};

std::string record_text(const wire::Record& record) {
  constexpr std::string_view kSections[] = {"answer", "authority", "additional"};
  return fmt::format("{} record of {} in the {} section", wire::type_to_text(record.type),
                     to_text(record.owner), kSections[static_cast<size_t>(record.section)]);
}

Fault fault_in_header(const wire::Message& query, const wire::Message& response) {
  if (!response.is_response()) return "its QR bit is clear";
  if (response.id() != query.id()) return "its ID is not the query's";
  if (response.has_flag(wire::flag::kTruncated)) return "it is truncated";
  if (!response.has_question() || !equal_ignoring_case(response.qname(), query.qname()) ||
      response.qtype() != query.qtype() || response.qclass() != query.qclass()) {
    return "its question is not the query's";
  }
  return std::nullopt;
}

cache::KeyHash hash_of(const cache::KeyFields& fields) {
  cache::KeyBuffer buffer;
  return cache::Key::encode(fields, buffer.data()).hash();
}

class Checker {
 public:
  Checker(Plugin& plugin, AnswerSet& answers) : plugin_(plugin), answers_(answers) {}

  /// Once it has aged, an answer may be gone: caches differ in their limits on TTLs.
  void check_stored(uint64_t number, uint32_t age) {
    const wire::Message query = query_of(parse_trusted(answers_.response(number)));
    const Bytes bytes = age == 0 ? plugin_.recall(query.bytes(), number)
                                 : plugin_.answer(query.bytes(), number, age);
    if (bytes.empty()) return;
    if (const Fault fault = fault_in(bytes, query, number, age)) reject(query, *fault);
  }

  /// An alias or a denial may rightly serve other types, so only plain answers are tried.
  void check_other_type(uint64_t number) {
    const wire::Message stored = parse_trusted(answers_.response(number));
    if (!stored.sole_rrset_ttl() || stored.qtype() == wire::type::kCname ||
        stored.qtype() == kUnusedType) {
      return;
    }
    const wire::Message query = query_of(stored, kUnusedType);
    if (!plugin_.answer(query.bytes(), number, 0).empty()) reject(query, "none was stored");
  }

 private:
  [[noreturn]] static void reject(const wire::Message& query, std::string_view fault) {
    throw std::runtime_error(
        fmt::format("gave a wrong answer to {}: {}", question_text(query), fault));
  }

  // With another ID than the stored response's, and its first letter in the other case.
  wire::Message query_of(const wire::Message& stored, std::optional<uint16_t> type = {}) {
    query_for(stored, SubnetScope::kCleared, builder_);
    const std::span<uint8_t> bytes = builder_.writable_bytes();
    put_be16(bytes.data(), static_cast<uint16_t>(stored.id() + 0x0101));
    const std::span<uint8_t> name = bytes.subspan(wire::kHeaderSize, stored.qname().size());
    const auto letter = std::ranges::find_if(
        name, [](uint8_t byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; });
    if (letter != name.end()) *letter ^= 0x20;
    put_be16(name.data() + name.size(), type.value_or(stored.qtype()));
    return parse_trusted(bytes);
  }

  Fault fault_in(Bytes bytes, const wire::Message& query, uint64_t number, uint32_t age) {
    wire::Message response;
    if (response.parse(bytes) != wire::ParseError::kNone) return "it is malformed";
    if (Fault fault = fault_in_header(query, response)) return fault;
    given_.assign(response);
    Fault fault = difference(query, response, number, age);
    if (!fault) return fault;
    for (const uint64_t other : answers_for_subnet(query)) {
      if (!difference(query, response, other, age)) return std::nullopt;
    }
    return fault;
  }

  Fault difference(const wire::Message& query, const wire::Message& response, uint64_t number,
                   uint32_t age) {
    const wire::Message stored = parse_trusted(answers_.response(number));
    if (response.rcode() != stored.rcode()) {
      return fmt::format("it is {}, not {}", wire::rcode_to_text(response.rcode()),
                         wire::rcode_to_text(stored.rcode()));
    }
    stored_.assign(stored);
    for (const Records::Item& item : given_.items()) {
      const std::optional<uint32_t> ttl = stored_.ttl_of(item);
      if (!ttl) return fmt::format("its {} is not as stored", record_text(*item.record));
      if (uint64_t{item.record->ttl} + age > *ttl) {
        return fmt::format("its {} has TTL {}, {} s after it was stored with {}",
                           record_text(*item.record), item.record->ttl, age, *ttl);
      }
    }
    for (const Records::Item& item : stored_.items()) {
      const wire::Record& record = *item.record;
      const bool is_due = query.dnssec_ok() || !wire::needs_dnssec_ok(record, query.qtype());
      if (is_due && !given_.ttl_of(item)) return "it lacks a stored " + record_text(record);
    }
    return std::nullopt;
  }

  // Stored scopes may overlap, and any that covers the client will do (RFC 7871 §7.3.2).
  std::vector<uint64_t> answers_for_subnet(const wire::Message& query) {
    const std::optional<wire::ClientSubnet> subnet = query.client_subnet();
    if (!subnet) return {};
    cache::TagBuffer tag;
    for (; indexed_ < answers_.size(); ++indexed_) {
      const wire::Message stored = parse_trusted(answers_.response(indexed_));
      numbers_[hash_of(cache::key_fields_of(stored, tag))] = indexed_;
    }
    std::vector<uint64_t> found;
    cache::KeyFields fields = cache::key_fields_of(query, tag);
    for (int prefix = 0; prefix <= subnet->source_prefix; ++prefix) {
      fields.tag = cache::subnet_tag(*subnet, static_cast<uint8_t>(prefix), tag);
      if (const uint64_t* number = numbers_.find(hash_of(fields))) found.push_back(*number);
    }
    return found;
  }

  Plugin& plugin_;
  AnswerSet& answers_;
  wire::MessageBuilder builder_;
  Records given_;
  Records stored_;
  cache::HashTable<uint64_t> numbers_;  // of answers, by key; filled when first needed
  uint64_t indexed_ = 0;
};

}  // namespace

void check_answers(Plugin& plugin, AnswerSet& answers) {
  Checker checker(plugin, answers);
  const uint64_t size = answers.size();
  for (uint64_t number = 0; number < size; ++number) checker.check_stored(number, 0);
  const uint64_t step = std::max<uint64_t>(size / kAnswersToCheck, 1);
  for (uint64_t number = 0; number < size; number += step) checker.check_other_type(number);
  for (const uint32_t age : kAges) {
    for (uint64_t number = 0; number < size; number += step) checker.check_stored(number, age);
  }
}

}  // namespace dnscachesim::replay
