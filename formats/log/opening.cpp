#include "formats/log/opening.h"

namespace dnscachesim::formats::log {
namespace {

// A system log can run long before its first query. Text with none by here is not a query log.
constexpr uint64_t kMostLinesBeforeFirstQuery = 1'000'000;
// Of those before it, so many are looked at again once the format is known, or for want of one.
constexpr uint64_t kNearLines = 1000;
// How far past the first query the log is sampled, in bytes; further while its time stands still.
constexpr size_t kSampleSize = size_t{64} << 10;
constexpr size_t kLongestSample = size_t{8} << 20;
constexpr int64_t kReplySearchTime = 10 * kNanosPerSecond;

class OpeningReader {
 public:
  OpeningReader(Lines& lines, Output& output) : lines_(lines), output_(output) {}

  std::optional<Opening> read(Detector& detector) {
    const std::optional<Detector::Finding> found = find_first_query(detector);
    if (!found) return std::nullopt;
    opening_.layers = found->layers;
    first_ = opening_.lines.size() - 1;
    for (size_t size = 0; size < kSampleSize && hold_another();)
      size += opening_.lines.back().text.size();
    opening_.format = choose_among(found->formats);
    if (runs_backwards()) reverse();
    opening_.has_replies = starts_with_replies();
    return std::move(opening_);
  }

 private:
  bool hold_another() {
    const std::optional<std::string_view> text = lines_.next();
    if (text) opening_.lines.push_back({lines_.number(), std::string(*text)});
    return text.has_value();
  }

  Line line_at(size_t index) { return envelope_.open(opening_.lines[index].text, opening_.layers); }

  std::optional<Detector::Finding> find_first_query(Detector& detector) {
    std::string near_miss;
    while (opening_.unrelated_lines < kMostLinesBeforeFirstQuery && hold_another()) {
      const std::string& text = opening_.lines.back().text;
      if (std::optional<Detector::Finding> found = detector.detect(text)) return found;
      if (opening_.lines.size() > kNearLines) {
        opening_.lines.pop_front();
        ++opening_.unrelated_lines;
      } else if (const std::string why = near_miss.empty() ? detector.explain(text) : "";
                 !why.empty()) {
        output_.begin_line(lines_.number());
        near_miss = output_.located(why);
      }
    }
    if (!near_miss.empty()) throw std::runtime_error(near_miss);
    return std::nullopt;
  }

  // The first, unless another understands clearly more lines, as Infoblox does beside BIND.
  const LogFormat* choose_among(std::span<const LogFormat* const> formats) {
    const auto lines_that = [&](bool (Trial::*test)(const Line&), const LogFormat& format) {
      Trial trial(format, output_.options());
      size_t count = 0;
      for (size_t i = first_; i < opening_.lines.size(); ++i) count += (trial.*test)(line_at(i));
      return count;
    };
    for (const LogFormat* other : formats.subspan(1)) {
      if (4 * lines_that(&Trial::understands, *other) > 5 * lines_that(&Trial::claims, *formats[0]))
        return other;
    }
    return formats[0];
  }

  // Where two hosts' clocks differ, time steps back about as often as forward.
  bool runs_backwards() {
    constexpr size_t kEnoughSteps = 3;
    Trial trial(*opening_.format, output_.options());
    size_t back = 0;
    size_t forward = 0;
    size_t compared = 1;
    const auto tally = [&] {
      for (const std::span<const Event> events = trial.events(); compared < events.size();
           ++compared) {
        const int64_t step = events[compared].time_ns - events[compared - 1].time_ns;
        back += step < 0;
        forward += step > 0;
      }
    };
    for (size_t i = first_, size = 0; size < kLongestSample;
         size += opening_.lines[i++].text.size()) {
      if (i == opening_.lines.size() && (back + forward >= kEnoughSteps || !hold_another())) break;
      trial.claims(line_at(i));
      tally();
    }
    trial.finish();
    tally();
    return back > 2 * forward;
  }

  void reverse() {
    while (hold_another()) continue;
    Trial trial(*opening_.format, output_.options());
    trial.claims(line_at(first_));
    const bool has_header = trial.parser().has_header();
    if (!has_header) first_ = 0;
    std::reverse(opening_.lines.begin() + static_cast<ptrdiff_t>(has_header ? first_ + 1 : 0),
                 opening_.lines.end());
  }

  bool starts_with_replies() {
    Trial trial(*opening_.format, output_.options());
    const auto is_reply = [](const Event& event) {
      return event.message.is_response() &&
             (event.side == Side::kClient || event.side == Side::kUnknown);
    };
    for (size_t i = first_, size = 0; i < opening_.lines.size() && size < kSampleSize; ++i) {
      trial.claims(line_at(i));
      size += trial.events().empty() ? 0 : opening_.lines[i].text.size();
    }
    trial.finish();
    const std::span<const Event> events = trial.events();
    const auto reply = std::ranges::find_if(events, is_reply);
    const auto first = std::ranges::find_if_not(events, EventWindow::is_withdrawn);
    return reply != events.end() && reply->time_ns - first->time_ns <= kReplySearchTime;
  }

  Lines& lines_;
  Output& output_;
  Envelope envelope_;
  Opening opening_;
  size_t first_ = 0;  // among the opening's lines, of those that are the format's
};

}  // namespace

std::optional<Opening> read_opening(Lines& lines, Detector& detector, Output& output) {
  if (!lines.looks_like_text()) return std::nullopt;
  return OpeningReader(lines, output).read(detector);
}

}  // namespace dnscachesim::formats::log
