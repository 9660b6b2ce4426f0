#include "formats/event.h"

#include <arpa/inet.h>

#include <algorithm>

namespace dnscachesim::formats {

std::optional<Address> Address::from_text(std::string_view text) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size()) return std::nullopt;
  std::ranges::copy(text, terminated.begin());
  const bool ipv6 = text.find(':') != std::string_view::npos;
  std::array<uint8_t, 16> bytes{};
  if (inet_pton(ipv6 ? AF_INET6 : AF_INET, terminated.data(), bytes.data()) != 1)
    return std::nullopt;
  return from_bytes(Bytes(bytes).first(ipv6 ? 16 : 4));
}

std::string Address::to_text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(is_ipv4() ? AF_INET : AF_INET6, bytes().data(), text.data(), text.size());
  return text.data();
}

const Event Batch::kBlank;

Bytes Batch::keep(Bytes message) {
  constexpr size_t kBlockSize = size_t{1} << 17;
  const auto fits = [&](const std::vector<uint8_t>& block) {
    return block.capacity() - block.size() >= message.size();
  };
  while (current_copy_ < copies_.size() && !fits(copies_[current_copy_])) ++current_copy_;
  if (current_copy_ == copies_.size())
    copies_.emplace_back().reserve(std::max(kBlockSize, message.size()));
  std::vector<uint8_t>& block = copies_[current_copy_];
  const size_t at = block.size();
  if (std::less_equal()(block.data(), message.data()) &&
      std::less()(message.data(), block.data() + at)) {
    block.resize(at + message.size());  // `insert` may not be given the vector's own bytes
    put_bytes(block.data() + at, message);
  } else {
    block.insert(block.end(), message.begin(), message.end());
  }
  return Bytes(block).subspan(at);
}

void Batch::detach() {
  for (; detached_ < events.size(); ++detached_) {
    wire::Message& message = events[detached_].message;
    message = message.moved_to(keep(message.bytes()).data());
  }
  blocks_.clear();
}

void Batch::clear() {
  events.clear();
  blocks_.clear();
  for (std::vector<uint8_t>& block : copies_) block.clear();
  current_copy_ = 0;
  detached_ = 0;
}

}  // namespace dnscachesim::formats
