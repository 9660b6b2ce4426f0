// What each log format implements.
#pragma once

#include <memory>

#include "formats/log/output.h"

namespace dnscachesim::formats::log {

class Parser {
 public:
  virtual ~Parser() = default;

  /// False if the line is not of this format. `line` lasts only for the call.
  virtual bool parse(std::string_view line, Output& output) = 0;

  /// Adds whatever waits for lines that will not come.
  virtual void finish(Output& /*output*/) {}
};

std::unique_ptr<Parser> make_bind_parser();
std::unique_ptr<Parser> make_unbound_parser();
std::unique_ptr<Parser> make_dnsmasq_parser();
std::unique_ptr<Parser> make_coredns_parser();
std::unique_ptr<Parser> make_zeek_tsv_parser();
std::unique_ptr<Parser> make_zeek_json_parser();
std::unique_ptr<Parser> make_dns_collector_parser();
std::unique_ptr<Parser> make_route53_parser();
std::unique_ptr<Parser> make_table_parser();

}  // namespace dnscachesim::formats::log
