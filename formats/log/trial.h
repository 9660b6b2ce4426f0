// A parser whose findings are thrown away, to see what it makes of some lines.
#pragma once

#include "formats/log/parser.h"

namespace dnscachesim::formats::log {

class Trial {
 public:
  /// Both must outlive this.
  Trial(const LogFormat& format, const ReadOptions& options);

  /// Whether the line is of the format, even if it cannot be used.
  bool claims(const Line& line);
  /// Whether the line is of the format and is not damaged, though it may lack a time. Forgets the
  /// events so far.
  bool understands(const Line& line);
  void finish() { parser_->finish(output_); }

  /// What the lines so far gave, in their order. Some may be withdrawn.
  std::span<const Event> events() { return output_.window().newest().events; }
  const LogFormat& format() const { return format_; }
  const Parser& parser() const { return *parser_; }

 private:
  const LogFormat& format_;
  std::string name_;
  ReadLog log_;
  Output output_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace dnscachesim::formats::log
