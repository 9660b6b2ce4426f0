#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

/// A whole file as UTF-8, with `\n` for every line end.
class TextFile {
 public:
  /// `-` is standard input. Throws `std::runtime_error`, which names the file.
  explicit TextFile(const std::string& path);
  TextFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  size_t line_count() const { return line_starts_.size(); }
  /// From 1, and without the spaces around it. Empty if there is no such line.
  std::string_view line(size_t number) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<size_t> line_starts_;
};

/// One line of a file, which must outlive it.
struct Place {
  const TextFile* file = nullptr;
  size_t line = 0;

  bool operator==(const Place&) const = default;
  /// Throws `std::runtime_error`.
  [[noreturn]] void fail(std::string_view reason) const;
};

}  // namespace dnscachesim::cli
