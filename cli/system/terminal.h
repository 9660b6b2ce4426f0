#pragma once

#include <string>
#include <string_view>

namespace dnscachesim::cli {

/// Select Graphic Rendition codes (ECMA-48 §8.3.117).
enum class Style { kBold = 1, kDim = 2, kRed = 31, kGreen, kYellow, kBlue, kMagenta, kCyan };

/// What a stream can show. The default suits a file or a pipe.
struct Terminal {
  static Terminal of(int descriptor);

  std::string styled(std::string_view text, Style style) const;

  bool interactive = false;
  bool colour = false;
  size_t width = 100;
};

/// Fills any of the three standard descriptors that is closed with one that fails when used, so
/// that no file opened later is mistaken for it.
void reserve_standard_descriptors();

/// One line on standard error, such as `warning: ...`, with any control codes spelt out.
void print_diagnostic(std::string_view kind, Style style, std::string_view message);

/// The line that a failed run ends with. It appears even if no memory is left.
void print_failure(const char* cause);

}  // namespace dnscachesim::cli
