#pragma once

#include <memory>

#include "cli/base/errors.h"
#include "cli/options/options.h"
#include "cli/render/render.h"
#include "cli/system/output_file.h"

namespace dnscachesim::cli {

/// One run of a command: its report, and the files that it reads and writes.
class Session {
 public:
  /// Adds the output options to `options`, which already has the command's own.
  Session(std::string_view command, std::vector<Format> formats, Options& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Report& report() { return report_; }
  const Options& options() const { return options_; }
  bool wants_details() const { return details_; }

  /// Throws if an output, opened already or later, would overwrite one of these. Options of type
  /// `input_path` are covered; this is for files found in folders, patterns and lists.
  void protect_inputs(const std::vector<std::string>& paths);

  /// Call it before the work starts, and `commit` the file at the end. If the file is standard
  /// output, the report is not printed there.
  std::unique_ptr<OutputFile> open_output(const std::string& path);

  /// For a run that has a report to give and yet did not succeed.
  void set_exit_code(ExitCode code) { exit_code_ = code; }
  /// For a run with no other end: Ctrl-C and SIGTERM then cut nothing short.
  void await_signal() { awaits_signal_ = true; }

  /// Whether an export is a file. Pipes and devices get only the last report.
  bool has_exports_to_rewrite() const;
  /// While the command runs. A file that cannot be written stays as it was, with a warning.
  void rewrite_exports(const Report& so_far);

  /// Before the command runs: opens the exports.
  void start();
  /// After it: writes the report, marked partial if the run was interrupted.
  ExitCode finish();

 private:
  struct Export;

  Export parse_export(std::string_view text) const;
  void write(Export& target, const Report& report) const;

  Options& options_;
  Report report_;
  std::vector<Format> formats_;
  const Format* format_;
  bool details_ = false;
  std::vector<Export> exports_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  bool standard_output_taken_ = false;
  bool awaits_signal_ = false;
  ExitCode exit_code_ = ExitCode::kDone;
};

}  // namespace dnscachesim::cli
