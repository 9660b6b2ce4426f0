// pcap and pcapng files, with every link type and tunnel, fragments and TCP.
#include "fuzz/checks.h"

using namespace dnscachesim;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view file = as_text({data, size});
  for (const char* magic : {"\xD4\xC3", "\x4D\x3C", "\x34\xCD", "\xA1\xB2", "\x0A\x0D\x0D\x0A"}) {
    if (file.starts_with(magic)) test::read_both_ways(test::Data(file));
  }
  return 0;
}
