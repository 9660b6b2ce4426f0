// The file that `generate` and `convert` write, and the part of their reports that describes it.
#pragma once

#include "cli/commands/common/session.h"
#include "formats/write/byte_sink.h"

namespace dnscachesim::cli {

/// Compressed as its extension says. Without `commit`, no file appears.
class CaptureOutput {
 public:
  /// Throws `UsageError` if `path` leads to a terminal.
  CaptureOutput(Session& session, const std::string& path, std::string format);

  formats::ByteSink& sink() { return sink_; }

  /// For a finished sink. Returns the report's `output`, for the command to add its counts.
  Json& commit();
  /// In place of `commit`, for a run that was stopped.
  void abandon();

 private:
  Report& report_;
  std::string path_;
  std::string format_;
  std::unique_ptr<OutputFile> file_;
  formats::ByteSink sink_;
};

}  // namespace dnscachesim::cli
