// Takes a program's line out of what collectors put around it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/log/line.h"

namespace dnscachesim::formats::log {

class JsonLine;

class Envelope {
 public:
  /// What to look for. A log's first query shows which it has.
  struct Layers {
    bool headers = false;
    bool escaped_tabs = false;  ///< these two only with `headers`
    bool json = false;
  };

  Envelope();
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;
  ~Envelope();

  /// The result borrows from `text` or from this, until the next call.
  Line open(std::string_view text, Layers layers) {
    return layers.headers ? open_layers(text, layers) : Line{text, text};
  }

 private:
  Line open_layers(std::string_view text, Layers layers);
  void take_headers_again(Line& line);
  bool unwrap_json(Line& line);

  std::unique_ptr<JsonLine> json_;
  std::string text_;
  std::string host_;
  std::string with_tabs_;
  std::string last_headers_;
  std::string last_host_;
};

}  // namespace dnscachesim::formats::log
