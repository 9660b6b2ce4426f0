// Bytes to UTF-8, through ICU.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace dnscachesim::formats {

class TextDecoder {
 public:
  /// For the encoding of `sample`: a form of Unicode, or else Windows-1252.
  explicit TextDecoder(std::string_view sample);
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;

  /// If so, `decode` need not be called.
  bool is_utf8() const;

  /// Takes the text in pieces, which may end inside a character.
  std::string decode(std::string_view bytes);

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  static Converter open(const std::string& encoding);

  Converter source_;
  Converter utf8_;
  std::array<char16_t, 1024> pivot_{};  // ICU's, between the two
  char16_t* pivot_read_ = pivot_.data();
  char16_t* pivot_written_ = pivot_.data();
};

}  // namespace dnscachesim::formats
