// The start that BIND gives each line about a client, and that Infoblox keeps.
#pragma once

#include "formats/log/parser.h"

namespace dnscachesim::formats::log {

struct BindLine {
  std::string_view prefix;  ///< before `client`
  Address client;
  uint16_t client_port = 0;
  std::string_view rest;  ///< from the port on
};

std::optional<BindLine> split_bind_line(std::string_view text);

/// Takes all up to and including `label`, such as " query: ", which follows a colon.
bool take_through(std::string_view& text, std::string_view label);

/// Takes the words after `rpz `, such as `QNAME NXDOMAIN rewrite `. True if they say that a policy
/// zone answered in place of the cache.
bool take_local_policy(std::string_view& text);

std::unique_ptr<Parser> make_bind_parser();

}  // namespace dnscachesim::formats::log
