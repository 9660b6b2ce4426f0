#include "replay/tools/convert/cipher.h"

#include <endian.h>
#include <sodium.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace dnscachesim::replay {
namespace {

// As many as FF1 has (NIST SP 800-38G).
constexpr uint64_t kFeistelRounds = 10;
// Symbols taken from 64 random bits. Six of 256 values leave 16 bits spare, so the bias is slight.
constexpr size_t kSymbolsPerDraw = 6;

Alphabet alphabet_of(std::initializer_list<Alphabet::Run> runs) {
  Alphabet alphabet;
  for (size_t byte = 0; byte < alphabet.run_of.size(); ++byte) {
    alphabet.run_of[byte].first = static_cast<uint8_t>(byte);
  }
  for (const Alphabet::Run run : runs) std::fill_n(&alphabet.run_of[run.first], run.size, run);
  return alphabet;
}

}  // namespace

const Alphabet& Alphabet::of_labels() {
  static const Alphabet alphabet = alphabet_of({{'a', 26}, {'0', 10}, {128, 128}});
  return alphabet;
}

const Alphabet& Alphabet::of_text() {
  static const Alphabet alphabet = alphabet_of({{0, 32}, {' ', 95}, {127, 129}});
  return alphabet;
}

const Alphabet& Alphabet::of_bytes() {
  static const Alphabet alphabet = alphabet_of({{0, 256}});
  return alphabet;
}

Cipher Cipher::from_secret(Bytes secret) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not be started");
  Cipher cipher;
  crypto_generichash(cipher.key_.data(), cipher.key_.size(), secret.data(), secret.size(), nullptr,
                     0);
  return cipher;
}

Cipher Cipher::derive(Bytes context) const {
  Cipher derived;
  crypto_shorthash_siphashx24(derived.key_.data(), context.data(), context.size(), key_.data());
  return derived;
}

// A Feistel network over the bytes that can change, with a key of its own for each form.
void Cipher::permute(std::span<uint8_t> bytes, const Alphabet& alphabet) const {
  thread_local std::vector<uint8_t> form;
  thread_local std::vector<uint8_t> symbols;
  form.resize(bytes.size());
  std::ranges::transform(bytes, form.begin(),
                         [&](uint8_t byte) { return alphabet.run_of[byte].first; });
  symbols.assign(bytes.begin(), bytes.end());
  std::erase_if(symbols, [&](uint8_t byte) { return alphabet.run_of[byte].size == 1; });
  if (symbols.empty()) return;

  const Cipher cipher = derive(form);
  if (symbols.size() == 1) {
    cipher.shuffle_one(symbols[0], alphabet.run_of[symbols[0]]);
  } else {
    std::span<uint8_t> source = std::span(symbols).first(symbols.size() / 2);
    std::span<uint8_t> target = std::span(symbols).subspan(source.size());
    for (uint64_t round = 0; round < kFeistelRounds; ++round) {
      cipher.add_stream(target, alphabet, cipher.hash(source) + (round << 32));
      std::swap(source, target);
    }
  }
  auto next = symbols.begin();
  for (uint8_t& byte : bytes) {
    if (alphabet.run_of[byte].size > 1) byte = *next++;
  }
}

// Each bit is flipped or not by the bits before it. One hash decides for all 15 ways into a nibble.
void Cipher::permute_address(std::span<uint8_t> address) const {
  std::array<uint8_t, 18> prefix{static_cast<uint8_t>(address.size())};  // size, depth, bits
  for (size_t nibble = 0; nibble < 2 * address.size(); ++nibble) {
    prefix[1] = static_cast<uint8_t>(nibble);
    const uint64_t flips = hash(Bytes(prefix).first(3 + nibble / 2));
    const unsigned shift = nibble % 2 == 0 ? 4 : 0;
    const unsigned bits = (address[nibble / 2] >> shift) & 0xF;
    unsigned mask = 0;
    for (unsigned known = 0; known < 4; ++known) {
      const unsigned node = (0x10 | bits) >> (4 - known);  // in a binary tree numbered from 1
      mask = mask << 1 | ((flips >> node) & 1);
    }
    prefix[2 + nibble / 2] |= static_cast<uint8_t>(bits << shift);
    address[nibble / 2] ^= static_cast<uint8_t>(mask << shift);
  }
}

uint64_t Cipher::hash(Bytes input) const {
  std::array<uint8_t, crypto_shorthash_siphash24_BYTES> out{};
  crypto_shorthash_siphash24(out.data(), input.data(), input.size(), key_.data());
  return uint64_t{load_be32(out.data())} << 32 | load_be32(&out[4]);
}

uint64_t Cipher::draw(uint64_t number) const {
  return hash(std::bit_cast<std::array<uint8_t, 8>>(htobe64(number)));
}

// A single symbol has no halves, so its whole run is shuffled (Fisher and Yates).
void Cipher::shuffle_one(uint8_t& byte, Alphabet::Run run) const {
  std::array<uint8_t, 256> order{};
  std::iota(order.begin(), order.begin() + run.size, run.first);
  const size_t position = byte - run.first;
  for (size_t i = 0; i <= position; ++i) std::swap(order[i], order[i + draw(i) % (run.size - i)]);
  byte = order[position];
}

void Cipher::add_stream(std::span<uint8_t> bytes, const Alphabet& alphabet, uint64_t seed) const {
  uint64_t next = draw(seed);
  for (size_t first = 0; first < bytes.size(); first += kSymbolsPerDraw) {
    const size_t end = std::min(first + kSymbolsPerDraw, bytes.size());
    uint64_t random = next;
    if (end < bytes.size()) next = draw(seed + end);  // under way while these symbols are made
    for (uint8_t& byte : bytes.subspan(first, end - first)) {
      const Alphabet::Run run = alphabet.run_of[byte];
      // The product's upper half is a symbol, and its lower half is what remains for the next.
      const unsigned __int128 product = static_cast<unsigned __int128>(random) * run.size;
      random = static_cast<uint64_t>(product);
      const unsigned sum = byte - run.first + static_cast<unsigned>(product >> 64);
      byte = static_cast<uint8_t>(run.first + std::min(sum, sum - run.size));
    }
  }
}

}  // namespace dnscachesim::replay
