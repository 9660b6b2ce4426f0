#include "formats/log/open_log.h"

#include <utility>

#include "formats/log/detection.h"
#include "formats/log/lines.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

// A system log can run long before its first query. Text with none by here is not a query log.
constexpr uint64_t kMostLinesBeforeFirstQuery = 1'000'000;
// A header or a JSON document that is amiss shows near the top.
constexpr uint64_t kMostLinesExplained = 100;
// How far past its first query a log is searched for a reply.
constexpr size_t kReplySearchSize = size_t{64} << 10;
constexpr int64_t kReplySearchTime = 10 * kNanosPerSecond;
constexpr uint32_t kMostRepeats = 10'000;

// rsyslog folds equal lines into `PREFIX message repeated 3 times: [ MESSAGE]`. Writes the plain
// line to `unfolded` and gives the count, or 0 for any other line.
uint32_t unfold(std::string_view line, std::string& unfolded) {
  constexpr std::string_view kMark = "message repeated ";
  const size_t mark = line.ends_with(']') ? line.find(kMark) : kNotFound;
  if (mark == kNotFound) return 0;
  std::string_view rest = line.substr(mark + kMark.size());
  const uint32_t count = to_number<uint32_t>(take_word(rest)).value_or(0);
  if (count > kMostRepeats || !take(rest, "times: [")) return 0;
  unfolded.assign(line.substr(0, mark)).append(trim(rest.substr(0, rest.size() - 1)));
  return count;
}

class LogReader final : public Reader {
 public:
  LogReader(ByteStream& stream, const ReadOptions& options, ReadLog& log)
      : lines_(stream, skipped_), output_(stream.name(), options, log), detector_(output_) {}

  // Reads up to the first line of a known format, and keeps that line for `read`.
  bool find_format() {
    if (!lines_.looks_like_text()) return false;
    std::string near_miss;
    for (uint64_t before = 0; before < kMostLinesBeforeFirstQuery; ++before) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) break;
      output_.begin_line(lines_.number());
      if (const std::optional<Detector::Finding> found = detector_.detect(*line)) {
        count_lines_before(before, found->trial->log());
        start(*found, *line);
        return true;
      }
      if (!near_miss.empty() || before > kMostLinesExplained) continue;
      if (const std::string why = Detector::explain(*line); !why.empty())
        near_miss = output_.located(why);
    }
    if (!near_miss.empty()) throw std::runtime_error(near_miss);
    return false;
  }

  [[gnu::flatten]] bool read(Batch& batch) override {
    output_.write_to(batch);
    bool has_more = true;
    try {
      while (has_more && !batch.full()) has_more = read_line();
    } catch (const Ambiguous& ambiguity) {
      throw std::runtime_error(output_.located(ambiguity.what()));
    }
    for (const Skip reason : {Skip::kUnrelatedLine, Skip::kOversized}) {
      output_.log().skipped.add(reason, skipped_[reason]);
    }
    if (skipped_[Skip::kOversized] != 0) output_.report_oversized_line();
    skipped_ = {};
    return has_more;
  }

  std::string format() const override { return std::string(format_->name); }

 private:
  void count_lines_before(uint64_t lines, const ReadLog& trial_log) {
    const uint64_t damaged = std::min(lines, trial_log.skipped[Skip::kMalformedLine]);
    skipped_.add(Skip::kUnrelatedLine, lines - damaged);
    output_.log().skipped.add(Skip::kMalformedLine, damaged);
    if (damaged != 0) output_.log().damage.push_back(trial_log.damage.front());
  }

  void start(Detector::Finding found, std::string_view first_line) {
    format_ = &found.trial->format();
    parser_ = format_->make_parser();
    if (found.in_envelope) envelope_.emplace();
    held_ = unwrap(first_line);
    held_count_ = 1;
    if (starts_with_replies()) output_.expect_replies();
  }

  bool starts_with_replies() {
    Trial trial(*format_, output_);
    trial.claims(held_);
    std::string_view ahead = lines_.peek(kReplySearchSize);
    const std::vector<Event>& events = trial.events();
    const auto has_reply = [&] {
      return !events.empty() && events.back().message.is_response() &&
             (events.back().side == Side::kClient || events.back().side == Side::kUnknown);
    };
    while (!ahead.empty() && !has_reply()) {
      trial.claims(unwrap(trim(take_until(ahead, lines_.line_end()))));
    }
    return has_reply() && events.back().time_ns - events.front().time_ns <= kReplySearchTime;
  }

  std::string_view unwrap(std::string_view line) {
    return envelope_ ? envelope_->unwrap(line).value_or(line) : line;
  }

  bool read_line() {
    const std::optional<std::string_view> line = next_line();
    output_.begin_line(lines_.number());
    if (!line) {
      parser_->finish(output_);
      return false;
    }
    if (!parser_->parse(*line, output_)) note_unrelated(*line);
    return true;
  }

  std::optional<std::string_view> next_line() {
    if (held_count_ == 0) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) return std::nullopt;
      const std::string_view plain = unwrap(*line);
      held_count_ = unfold(plain, held_);
      if (held_count_ == 0) return plain;
    }
    --held_count_;
    return held_;
  }

  [[gnu::noinline]] void note_unrelated(std::string_view line) {
    skipped_.add(Skip::kUnrelatedLine);
    if (!format_->shares_files || found_other_log_) return;
    const LogFormat* other = detector_.other_than(*format_, line);
    if (other == nullptr) return;
    found_other_log_ = true;
    output_.log().warn(
        "mixed_logs",
        output_.located("the file holds two programs' queries; the " + std::string(format_->name) +
                        " is read and the " + std::string(other->name) +
                        " is left out. To choose, keep only one program's lines, as with grep"));
  }

  SkipCounts skipped_;  // joins the run's counts only once the input proves to be a log
  Lines lines_;
  Output output_;
  Detector detector_;
  const LogFormat* format_ = nullptr;
  std::unique_ptr<Parser> parser_;
  std::optional<Envelope> envelope_;
  std::string held_;  // a line that is yet to be parsed `held_count_` times
  uint32_t held_count_ = 0;
  bool found_other_log_ = false;
};

}  // namespace
}  // namespace dnscachesim::formats::log

namespace dnscachesim::formats {

std::unique_ptr<Reader> open_log(ByteStream& stream, const ReadOptions& options, ReadLog& log) {
  auto reader = std::make_unique<log::LogReader>(stream, options, log);
  if (!reader->find_format()) return nullptr;
  return reader;
}

}  // namespace dnscachesim::formats
