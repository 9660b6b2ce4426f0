// The rewriting of any valid message in place.
#include "replay/tools/convert/anonymizer.h"

#include "fuzz/checks.h"

using namespace dnscachesim;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static replay::Anonymizer anonymizer(as_bytes("a key of sixteen"));
  wire::Message message;
  if (message.parse({data, size}) != wire::ParseError::kNone) return 0;
  if (const std::optional<wire::Message> masked = anonymizer.apply(message)) {
    test::require(masked->flags() == message.flags());
    test::require(!message.has_question() || masked->qname().size() == message.qname().size());
  }
  return 0;
}
