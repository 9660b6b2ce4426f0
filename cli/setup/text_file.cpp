#include "cli/setup/text_file.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <system_error>

#include "cli/base/text.h"
#include "formats/text/encoding.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kMostMebibytes = 256;
constexpr std::string_view kByteOrderMark = "\uFEFF";

std::string bytes_of(const std::string& path) {
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> chunk; file.read(chunk.data(), chunk.size()).gcount() > 0;) {
    bytes.append(chunk.data(), file.gcount());
    if (bytes.size() > kMostMebibytes << 20)
      throw std::runtime_error(fmt::format("{}: larger than {} MiB", path, kMostMebibytes));
  }
  if (!file.eof()) throw std::system_error(errno, std::generic_category(), path);
  return bytes;
}

std::string text_of(const std::string& path) {
  const std::string bytes = bytes_of(path);
  const std::string decoded = formats::TextDecoder(bytes).decode(bytes);
  if (decoded.find('\0') != std::string::npos) throw std::runtime_error(path + ": not a text file");
  std::string text;
  for (size_t at = decoded.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
       at < decoded.size(); ++at) {
    if (decoded.compare(at, 2, "\r\n") != 0) text += decoded[at] == '\r' ? '\n' : decoded[at];
  }
  return text;
}

}  // namespace

TextFile::TextFile(const std::string& path) : TextFile(path, text_of(path)) {}

TextFile::TextFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;)
    line_starts_.push_back(++at);
}

std::string_view TextFile::line(size_t number) const {
  if (number == 0 || number > line_count()) return {};
  const std::string_view rest = std::string_view(text_).substr(line_starts_[number - 1]);
  return trimmed(rest.substr(0, rest.find('\n')));
}

void Place::fail(std::string_view reason) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", file->path(), line, reason));
}

}  // namespace dnscachesim::cli
