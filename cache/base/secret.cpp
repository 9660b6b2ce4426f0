#include "cache/base/secret.h"

#include <algorithm>
#include <functional>
#include <random>

namespace dnscachesim {

void fill_with_secret(std::span<uint32_t> words) {
  std::random_device entropy;
  std::ranges::generate(words, std::ref(entropy));
}

}  // namespace dnscachesim
