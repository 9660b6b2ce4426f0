#include "formats/log/lines.h"

#include <utility>
#include <vector>

#include "cache/base/preload.h"
#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kSniffSize = 4096;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

class DecodedSource final : public BlockSource {
 public:
  DecodedSource(ByteStream& encoded, TextDecoder& decoder) : encoded_(encoded), decoder_(decoder) {}

  Block next(Bytes unread) override {
    constexpr size_t kStep = size_t{1} << 18;
    auto text = std::make_shared<std::string>(as_text(unread));
    while (text->size() == unread.size() && encoded_.ensure(1)) {
      const std::string_view piece = as_text(encoded_.available()).substr(0, kStep);
      text->append(decoder_.decode(piece));
      encoded_.consume(piece.size());
    }
    return {as_bytes(*text), text};
  }

 private:
  ByteStream& encoded_;
  TextDecoder& decoder_;
};

// logrotate's copytruncate leaves as many zero bytes as the file had, if its writer does not
// append.
void skip_hole(ByteStream& stream) {
  constexpr std::string_view kShortestHole("\0\0\0\0", 4);  // fewer may start a wide character
  if (!stream.ensure(kShortestHole.size()) ||
      !as_text(stream.available()).starts_with(kShortestHole))
    return;
  while (stream.ensure(1) && stream.available()[0] == 0)
    stream.consume(size_before(as_text(stream.available()), [](auto c) { return c != 0; }));
}

std::string_view start_of(ByteStream& stream) {
  skip_hole(stream);
  stream.ensure(kSniffSize);
  const std::string_view start = as_text(stream.available()).substr(0, kSniffSize);
  return start.substr(0, start.find(std::string(16, '\0')));  // a later hole is not text
}

constexpr char kEscape = '\x1B';

// Terminals add colour codes (`docker compose logs`, `pihole -t`), and web pages and spreadsheets
// unusual spaces.
[[gnu::noinline]] std::string_view undecorate(std::string_view line, std::string& plain) {
  plain.clear();
  while (!line.empty()) {
    if (take(line, "\x1B[")) {
      const size_t command = line.find_first_not_of("0123456789;");
      line.remove_prefix(command == kNotFound ? line.size() : command + 1);
    } else if (take(line, "\u00A0") || take(line, "\u202F") || take(line, "\u2009")) {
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

Lines::Lines(ByteStream& stream, SkipCounts& skipped)
    : decoder_(start_of(stream)), stream_(&stream), skipped_(skipped) {
  if (!decoder_.is_utf8())
    stream_ = &decoded_.emplace(stream.name(), std::make_unique<DecodedSource>(stream, decoder_));
  const std::string_view start = start_of(*stream_);
  if (!contains(start, "\n") && contains(start.substr(0, kSniffSize - 1), "\r")) line_end_ = '\r';
}

bool Lines::looks_like_text() {
  const std::string_view start = start_of(*stream_);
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
    if (size_before(*line, [](auto c) { return (c == kEscape) | (c < 0); }) != line->size()) {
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
  skip_hole(*stream_);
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

}  // namespace dnscachesim::formats::log
