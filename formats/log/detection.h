// Which format a line of text is in.
#pragma once

#include <vector>

#include "formats/log/envelope.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {

struct LogFormat {
  std::string_view name;
  std::unique_ptr<Parser> (*make_parser)();
  /// Whether its lines turn up in system logs, among those of other programs.
  bool shares_files = false;
};

/// A parser whose findings are thrown away, to see what it makes of some lines.
class Trial {
 public:
  /// `output` is the reader's, whose input and line this follows. It must outlive this.
  Trial(const LogFormat& format, const Output& output);

  /// Whether the line is of the format, even if it cannot be used.
  bool claims(std::string_view line);
  /// Whether the line is of the format and is not damaged, though it may lack a time.
  bool understands(std::string_view line);
  /// What the lines so far gave.
  const std::vector<Event>& events() const { return batch_.events; }
  const ReadLog& log() const { return log_; }

  const LogFormat& format() const { return format_; }

 private:
  const LogFormat& format_;
  const Output& reader_output_;
  ReadLog log_;
  Batch batch_;
  Output output_;
  std::unique_ptr<Parser> parser_;
};

class Detector {
 public:
  struct Finding {
    const Trial* trial;  ///< its log has the damaged lines of its format that came before
    bool in_envelope;
  };

  /// `output` is the reader's, and must outlive this.
  explicit Detector(const Output& output);

  std::optional<Finding> detect(std::string_view line);

  /// Another program's query log to which `line` belongs, if any.
  const LogFormat* other_than(const LogFormat& format, std::string_view line);

  /// Why a line that `detect` turned down looks like a log that cannot be read, if it does.
  static std::string explain(std::string_view line);

 private:
  const Trial* first_to_understand(std::string_view line);

  std::vector<std::unique_ptr<Trial>> trials_;
  Envelope envelope_;
};

}  // namespace dnscachesim::formats::log
