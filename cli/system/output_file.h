#pragma once

#include <string>
#include <string_view>

namespace dnscachesim::cli {

/// A file that appears whole, at `commit`, or not at all; until then any earlier file of that name
/// stays as it was. Standard output (`-`), pipes and devices are written as the data comes.
/// Every failure throws, naming the file. Commands get one from `Session::open_output`.
class OutputFile {
 public:
  /// Fails at once if the file cannot be written.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Buffered, so small writes are cheap.
  void write(std::string_view text);
  void commit();

  bool is_standard_output() const { return is_standard_output_; }
  /// Not a pipe or a device.
  bool appears_whole() const { return !target_.empty(); }
  bool is_terminal() const;

 private:
  void open_temporary();
  void name_temporary();
  void write_through(std::string_view text);
  [[noreturn]] void fail(int error) const;

  std::string name_;       // for messages
  std::string target_;     // the file to replace, links followed; empty when written in place
  std::string temporary_;  // empty while the data has no name
  std::string buffer_;
  int descriptor_ = -1;
  bool is_standard_output_ = false;
};

}  // namespace dnscachesim::cli
