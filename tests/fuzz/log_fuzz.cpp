// Every query log's parser, and the completion of the lookups that it yields.
#include "formats/log/open_log.h"
#include "fuzz/checks.h"
#include "replay/trace/assumed/completion.h"
#include "support/memory_stream.h"

using namespace dnscachesim;

namespace {

// The time and bytes of each message, or nothing for a refused input.
std::string read_log(Bytes text, size_t block_size) {
  static replay::Completion completion({}, replay::kDefaultAssumedTtl);
  formats::ByteStream stream = test::memory_stream(text, block_size);
  const formats::ReadOptions options;
  formats::ReadLog log{.year_anchor = test::kStart / test::kSecond};
  std::string messages;
  try {
    const std::unique_ptr<formats::Reader> reader = formats::open_log(stream, options, log);
    formats::Batch batch;
    for (bool more = reader != nullptr; more; batch.clear()) {
      more = reader->read(batch);
      for (formats::Event& event : batch.events) {
        test::require(event.time_ns >= 0 && event.message.has_question());
        completion.complete(event, batch);
        test::require(event.message.is_response());
        messages.append(std::to_string(event.time_ns)).append(as_text(event.message.bytes()));
      }
    }
  } catch (const std::runtime_error&) {
    return {};
  }
  return messages;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr size_t kSmallBlock = 509;
  const Bytes text(data, size);
  test::require(read_log(text, formats::ByteStream::kMaxContiguous) == read_log(text, kSmallBlock));
  return 0;
}
