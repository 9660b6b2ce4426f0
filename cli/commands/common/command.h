#pragma once

#include <memory>

#include "cli/commands/common/session.h"
#include "cli/options/options.h"

namespace dnscachesim::cli {

struct Example {
  std::string purpose;    ///< a sentence with no full stop
  std::string arguments;  ///< what follows `dnscachesim NAME`
};

struct Description {
  std::string name;
  std::string summary;  ///< one short line with no full stop
  std::string details;  ///< a paragraph
  std::vector<Example> examples;
};

/// One of the program's verbs. It has a file in commands/ and a row in commands/commands.cpp.
class Command {
 public:
  virtual ~Command() = default;

  virtual Description describe() const = 0;
  /// Binds options to the command's own members. The output options are added for it.
  virtual void declare(Options& options) = 0;
  /// Does the work and fills `session.report()`, which is then printed and exported.
  /// Throws `UsageError` for options that make no sense together.
  virtual void run(Session& session) = 0;

  virtual std::vector<Format> formats() const { return standard_formats(); }
};

}  // namespace dnscachesim::cli
