#include "replay/studies/fleet/fingerprint.h"

#include <fmt/format.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace dnscachesim::replay {
namespace {

constexpr off_t kEndBytes = 64 << 10;

uint64_t mixed_in(uint64_t hash, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
}

uint64_t with_file(uint64_t hash, const std::string& path) {
  struct stat status {};
  std::ifstream file(path, std::ios::binary);
  if (!file || stat(path.c_str(), &status) != 0)
    throw std::system_error(errno, std::generic_category(), path);
  hash = mixed_in(
      hash, fmt::format("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
  const off_t size = std::min(status.st_size, kEndBytes);
  std::string end(size, '\0');
  for (const off_t offset : {off_t{0}, status.st_size - size}) {
    if (!file.seekg(offset).read(end.data(), size))
      throw std::runtime_error(path + ": cannot be read to its end");
    hash = mixed_in(hash, end);
  }
  return hash;
}

}  // namespace

std::string fingerprint(std::string_view text, const std::vector<std::string>& files) {
  uint64_t hash = mixed_in(0, text);
  for (const std::string& path : files) hash = with_file(hash, path);
  return fmt::format("{:016x}", hash);
}

}  // namespace dnscachesim::replay
