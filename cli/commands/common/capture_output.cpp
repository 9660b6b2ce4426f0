#include "cli/commands/common/capture_output.h"

#include <fmt/format.h>

namespace dnscachesim::cli {

CaptureOutput::CaptureOutput(Session& session, const std::string& path, std::string format)
    : report_(session.report()),
      path_(path),
      format_(std::move(format)),
      file_(session.open_output(path)),
      sink_(path == "-" ? "standard output" : path,
            [file = file_.get()](Bytes bytes) { file->write(as_text(bytes)); }) {
  if (file_->is_terminal()) throw UsageError("a capture is binary: send it to a file or a pipe");
}

Json& CaptureOutput::commit() {
  file_->commit();
  Json& output = report_["output"];
  output["path"] = path_;
  output["format"] = format_;
  output["file_bytes"] = sink_.bytes_written();
  return output;
}

void CaptureOutput::abandon() {
  report_.add(Headline{fmt::format("Stopped early: {} was not written.", path_)});
}

}  // namespace dnscachesim::cli
