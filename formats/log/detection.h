// Which format a line of text is in.
#pragma once

#include <vector>

#include "formats/log/envelope.h"
#include "formats/log/trial.h"

namespace dnscachesim::formats::log {

class Detector {
 public:
  struct Finding {
    std::vector<const LogFormat*> formats;  ///< that understand the line, the likeliest first
    Envelope::Layers layers;
  };

  /// `options` must outlive this.
  explicit Detector(const ReadOptions& options);

  std::optional<Finding> detect(std::string_view text);

  /// Another program's query log to which `line` belongs, if any.
  const LogFormat* other_than(const LogFormat& format, const Line& line);

  /// Why a file with this line, which `detect` turned down, cannot be read. Empty if it does not
  /// show.
  std::string explain(std::string_view text);

 private:
  std::vector<const LogFormat*> all_that_understand(const Line& line);

  const ReadOptions& options_;
  std::vector<std::unique_ptr<Trial>> trials_;
  Envelope envelope_;
};

}  // namespace dnscachesim::formats::log
