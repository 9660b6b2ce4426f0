// Frame Streams and the dnstap frames in them, with the search that follows damage.
#include "fuzz/checks.h"

using namespace dnscachesim;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0 && data[0] == 0) test::read_both_ways(test::Data(as_text({data, size})));
  return 0;
}
