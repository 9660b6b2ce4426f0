// Finds forwarders that ask from another address than the one they serve on.
#pragma once

#include <map>
#include <vector>

#include "formats/event.h"

namespace dnscachesim::replay {

/// Such a forwarder's queries look like any client's. What gives them away is time: each of its
/// exchanges lies inside a client's exchange with another server, for the same question.
class ForwarderSurvey {
 public:
  struct Findings {
    std::vector<formats::Address> outgoing;  ///< what forwarders ask from
    std::vector<formats::Address> service;   ///< what their clients ask
  };

  /// Takes messages in the order of the capture.
  void observe(const formats::Event& event);

  Findings conclude();

 private:
  using Link = std::pair<formats::Address, formats::Address>;  // client, server

  struct Exchange {
    uint64_t question = 0;  // a hash
    size_t asked = 0;       // places in the capture
    size_t answered = 0;
    Link link;
  };

  const Exchange* enclosing(size_t index) const;

  size_t messages_ = 0;
  std::map<std::tuple<uint64_t, uint16_t, uint16_t, Link>, size_t> unanswered_;
  std::vector<Exchange> exchanges_;
};

}  // namespace dnscachesim::replay
