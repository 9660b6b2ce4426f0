#include "formats/text/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <span>
#include <stdexcept>

namespace dnscachesim::formats {
namespace {

void check(UErrorCode status) {
  if (status > U_ZERO_ERROR)
    throw std::runtime_error(std::string("cannot decode the text: ") + u_errorName(status));
}

// ICU tells older code pages apart by the prose in them, of which a table or a log has none.
std::string encoding_of(std::string_view sample) {
  constexpr int kMerelyPossible = 10;  // ICU's confidence, of 100
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    std::string name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF") && ucsdet_getConfidence(match, &status) > kMerelyPossible)
      return name;
  }
  return "windows-1252";
}

}  // namespace

TextDecoder::TextDecoder(std::string_view sample)
    : source_(open(encoding_of(sample))), utf8_(open("UTF-8")) {}

TextDecoder::Converter TextDecoder::open(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  check(status);
  return converter;
}

bool TextDecoder::is_utf8() const {
  return ucnv_getType(source_.get()) == UCNV_UTF8;
}

std::string TextDecoder::decode(std::string_view bytes) {
  constexpr size_t kMostGrowth = 3, kLongestUnfinished = 4;
  if (bytes.empty()) return {};
  std::string text(kMostGrowth * (bytes.size() + kLongestUnfinished), '\0');
  char* written = text.data();
  const char* read = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(utf8_.get(), source_.get(), &written, written + text.size(), &read,
                 read + bytes.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                 pivot_.data() + pivot_.size(), /*reset=*/0, /*flush=*/0, &status);
  check(status);
  text.resize(written - text.data());
  return text;
}

}  // namespace dnscachesim::formats
