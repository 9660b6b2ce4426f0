// Whatever validates as a message can be read, written again and read back the same.
#include "cache/wire/answer.h"
#include "cache/wire/message_builder.h"
#include "fuzz/checks.h"

using namespace dnscachesim;
using test::require;

namespace {

bool same_record(const wire::Record& a, const wire::Record& b) {
  return a.owner == b.owner && a.type == b.type && a.rclass == b.rclass && a.ttl == b.ttl &&
         a.section == b.section && same_bytes(a.data, b.data);
}

void check_rewrite(const wire::Message& message) {
  static wire::AnswerReader reader;
  static wire::AnswerReader second_reader;
  static wire::MessageBuilder builder;
  wire::NameBuffer folded;
  const wire::Name name = wire::fold_case(message.qname(), folded.data());
  const wire::Answer answer = reader.read(message, name);

  builder.begin(message.id(), message.flags());
  builder.add_question(message.qname(), message.qtype(), message.qclass());
  size_t written = 0;
  while (written < answer.records.size() && builder.add(answer.records[written])) ++written;

  wire::Message rewritten;
  require(rewritten.parse(builder.bytes()) == wire::ParseError::kNone);
  require(std::ranges::equal(second_reader.read(rewritten, name).records,
                             answer.records.first(written), same_record));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  wire::Message message;
  if (message.parse({data, size}) != wire::ParseError::kNone) return 0;
  wire::NameBuffer buffer;
  for (const wire::RawRecord& record : message.records()) record.owner.expand(buffer.data());
  if (const auto subnet = message.client_subnet())
    subnet->cut_to(subnet->scope_prefix).write(buffer.data());
  if (!message.has_question()) return 0;
  require(wire::name_from_text(wire::to_text(message.qname()), buffer) == message.qname());
  check_rewrite(message);
  return 0;
}
