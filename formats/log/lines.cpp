#include "formats/log/lines.h"

#include <utility>
#include <vector>

#include "cache/base/preload.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kSniffSize = 4096;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kUtf16LittleEndianMark = "\xFF\xFE";
constexpr std::string_view kUtf16BigEndianMark = "\xFE\xFF";

// UTF-16, as PowerShell and spreadsheets write it, cut down to one byte a character. The fields
// that matter are ASCII, so any other character only needs to stay apart from the separators.
class Utf16Source final : public BlockSource {
 public:
  Utf16Source(ByteStream& wide, bool big_endian) : wide_(wide), low_(big_endian ? 1 : 0) {}

  Block next(Bytes unread) override {
    constexpr size_t kStep = size_t{1} << 18;
    auto narrow = std::make_shared<std::vector<uint8_t>>(unread.begin(), unread.end());
    wide_.ensure(2);
    const Bytes units = wide_.available().first(std::min(wide_.available().size(), kStep) / 2 * 2);
    for (size_t at = 0; at < units.size(); at += 2) {
      narrow->push_back(units[at + low_] | (units[at + 1 - low_] == 0 ? 0 : 0x80));
    }
    wide_.consume(units.size());
    return {*narrow, narrow};
  }

 private:
  ByteStream& wide_;
  size_t low_;  // offset of a unit's low byte
};

constexpr char kEscape = '\x1B';
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// Terminals add colour codes (`docker compose logs`, `pihole -t`), and web pages no-break spaces.
[[gnu::noinline]] std::string_view undecorate(std::string_view line, std::string& plain) {
  plain.clear();
  while (!line.empty()) {
    if (take(line, "\x1B[")) {
      const size_t command = line.find_first_not_of("0123456789;");
      line.remove_prefix(command == kNotFound ? line.size() : command + 1);
    } else if (take(line, kNoBreakSpace)) {
      plain += ' ';
    } else {
      plain += line[0];
      line.remove_prefix(1);
    }
  }
  return plain;
}

// The processor's own preloading stops at the end of each page.
void preload_ahead(std::string_view text, size_t size) {
  constexpr size_t kDistance = 2048;
  const size_t end = std::min(kDistance + size, text.size());
  for (size_t at = kDistance; at < end; at += kCacheLine) preload_line(&text[at]);
}

}  // namespace

Lines::Lines(ByteStream& stream, SkipCounts& skipped) : stream_(&stream), skipped_(skipped) {
  stream.ensure(2);
  const std::string_view mark = as_text(stream.available()).substr(0, 2);
  if (mark == kUtf16LittleEndianMark || mark == kUtf16BigEndianMark) {
    const bool big_endian = mark == kUtf16BigEndianMark;
    stream.consume(2);
    stream_ = &narrowed_.emplace(stream.name(), std::make_unique<Utf16Source>(stream, big_endian));
  }
  stream_->ensure(kSniffSize);
  const std::string_view start = as_text(stream_->available()).substr(0, kSniffSize);
  if (!contains(start, "\n") && contains(start.substr(0, kSniffSize - 1), "\r")) line_end_ = '\r';
}

bool Lines::looks_like_text() {
  const std::string_view start = as_text(stream_->available()).substr(0, kSniffSize);
  const auto controls = static_cast<size_t>(std::ranges::count_if(
      start, [](char c) { return static_cast<uint8_t>(c) < ' ' && !is_blank(c) && c != kEscape; }));
  // One byte in ten of random data is a control character.
  return !trim(start).empty() && controls * 32 < start.size();
}

[[gnu::flatten]] std::optional<std::string_view> Lines::next() {
  while (std::optional<std::string_view> line = next_of_any_size()) {
    ++number_;
    if (line->size() > kMaxLineSize) {
      skipped_.add(Skip::kOversized);
      continue;
    }
    if (line->find(kEscape) != kNotFound || line->find(kNoBreakSpace[0]) != kNotFound) {
      line = undecorate(*line, plain_);
    }
    take(*line, kUtf8Mark);  // on any line, since files are often joined
    while (line->starts_with('\0')) line->remove_prefix(1);
    while (!line->empty() && is_blank(line->back())) line->remove_suffix(1);
    if (!line->empty()) return line;
  }
  return std::nullopt;
}

// A line that outgrows the limit before its end is in sight is counted here, and comes back empty.
std::optional<std::string_view> Lines::next_of_any_size() {
  bool oversized = false;
  for (size_t searched = 0;;) {
    std::string_view text = as_text(stream_->available());
    size_t size = text.find(line_end_, searched);
    if (size == kNotFound) {
      searched = text.size();
      if (searched > kMaxLineSize) {
        oversized = true;
        stream_->consume(std::exchange(searched, 0));
      }
      if (stream_->ensure(searched + 1)) continue;
      text = as_text(stream_->available());
      if (text.empty() && !oversized) return std::nullopt;
      size = text.size();
    }
    preload_ahead(text, size);
    stream_->consume(std::min(size + 1, text.size()));
    if (!oversized) return text.substr(0, size);
    skipped_.add(Skip::kOversized);
    return std::string_view();
  }
}

std::string_view Lines::peek(size_t size) {
  const bool more_follows = stream_->ensure(size + 1);
  const std::string_view text = as_text(stream_->available()).substr(0, size);
  return more_follows ? text.substr(0, text.rfind(line_end_) + 1) : text;
}

}  // namespace dnscachesim::formats::log
