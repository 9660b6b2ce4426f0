#include <dnscachesim/response_cache.h>

#include <iostream>
#include <vector>

int main() {
  // clang-format off
  const std::vector<std::uint8_t> query{
      0, 7, 0x01, 0x00, 0, 1, 0, 0, 0, 0, 0, 0,  // ID 7
      4, 't', 'e', 's', 't', 0, 0, 1, 0, 1};     // test. IN A
  const std::vector<std::uint8_t> response{
      0, 9, 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0,
      4, 't', 'e', 's', 't', 0, 0, 1, 0, 1,
      0xC0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 192, 0, 2, 1};  // TTL 60, 192.0.2.1
  // clang-format on

  dnscachesim::ResponseCache cache({.max_bytes = 64 << 20, .policy = "s3fifo"});
  cache.store(response, /*now=*/1000);

  const std::span<const std::uint8_t> answer = cache.answer(query, /*now=*/1015);
  if (answer.empty()) return 1;
  std::cout << "ID " << +answer[1] << ", TTL " << +answer[31] << ", " << cache.memory().entries
            << " entry\n";  // ID 7, TTL 45, 1 entry
}
