#include "formats/log/open_log.h"

#include <utility>

#include "formats/log/notices.h"
#include "formats/log/opening.h"

namespace dnscachesim::formats::log {
namespace {

class LogReader final : public Reader {
 public:
  LogReader(ByteStream& stream, const ReadOptions& options, ReadLog& log)
      : lines_(stream, skipped_), output_(stream.name(), options, log), detector_(options) {
    if (stream.buffers() == Buffers::kFrugal) output_.window().start_small();
  }

  // False if the input is no log.
  bool open() {
    std::optional<Opening> opening = read_opening(lines_, detector_, output_);
    if (!opening) return false;
    opening_ = std::move(*opening);
    parser_ = opening_.format->make_parser();
    if (opening_.has_replies) output_.expect_replies();
    skipped_.add(Skip::kUnrelatedLine, opening_.unrelated_lines);
    return true;
  }

  [[gnu::flatten]] bool read(Batch& batch) override {
    bool has_more = false;
    try {
      has_more = output_.deliver(batch, [this] { return read_line(); });
    } catch (const Ambiguous& ambiguity) {
      throw std::runtime_error(output_.located(ambiguity.what()));
    }
    if (skipped_[Skip::kOversized] != 0) output_.report_oversized_line();
    output_.log().skipped.add(std::exchange(skipped_, {}));
    return has_more;
  }

  std::string format() const override { return std::string(opening_.format->name); }

 private:
  bool read_line() {
    if (repeats_left_ > 0) {
      --repeats_left_;
      parse(envelope_.open(repeats_.text(), {.headers = true}));
      return true;
    }
    const std::optional<std::string_view> text = next_text();
    if (!text) {
      output_.begin_line(number_);
      parser_->finish(output_);
      return false;
    }
    const Line line = envelope_.open(*text, opening_.layers);
    if (opening_.layers.headers) repeats_left_ = repeats_.unfold(line);
    if (repeats_left_ == 0) parse(line);
    return true;
  }

  std::optional<std::string_view> next_text() {
    if (opening_.lines.empty()) {
      const std::optional<std::string_view> text = lines_.next();
      number_ = lines_.number();
      return text;
    }
    number_ = opening_.lines.front().number;
    held_ = std::move(opening_.lines.front().text);
    opening_.lines.pop_front();
    return held_;
  }

  void parse(const Line& line) {
    output_.begin_line(number_, parser_->names_its_server() ? "" : line.host);
    if (output_.admits_host() && !parser_->parse(line, output_)) note_unrelated(line);
  }

  [[gnu::noinline]] void note_unrelated(const Line& line) {
    skipped_.add(Skip::kUnrelatedLine);
    if (!found_loss_ && tells_of_loss(line.text)) {
      found_loss_ = true;
      output_.log().warn(
          "lost_lines",
          output_.located(
              "the log says that lines were dropped; if they were queries, the hit rate "
              "is too low. Log to a file of its own, or lift the rate limit"));
    }
    if (!opening_.format->shares_files || found_other_log_) return;
    const LogFormat* other = detector_.other_than(*opening_.format, line);
    if (other == nullptr) return;
    found_other_log_ = true;
    output_.log().warn(
        "mixed_logs",
        output_.located("the file holds two programs' queries; the " + format() +
                        " is read and the " + std::string(other->name) +
                        " is left out. To choose, keep only one program's lines, as with grep"));
  }

  SkipCounts skipped_;  // joins the run's counts only once the input proves to be a log
  Lines lines_;
  Output output_;
  Detector detector_;
  Opening opening_;
  std::unique_ptr<Parser> parser_;
  Envelope envelope_;
  Repeats repeats_;
  uint32_t repeats_left_ = 0;
  std::string held_;
  uint64_t number_ = 0;
  bool found_other_log_ = false;
  bool found_loss_ = false;
};

}  // namespace
}  // namespace dnscachesim::formats::log

namespace dnscachesim::formats {

std::unique_ptr<Reader> open_log(ByteStream& stream, const ReadOptions& options, ReadLog& log) {
  auto reader = std::make_unique<log::LogReader>(stream, options, log);
  if (!reader->open()) return nullptr;
  return reader;
}

}  // namespace dnscachesim::formats
