// One function for each kind of configuration file, in the file of its resolver's name. Each reads
// `reading.files.main()`, and throws `std::runtime_error` for broken syntax.
#pragma once

#include "cli/setup/config/syntax/reading.h"

namespace dnscachesim::cli {

void read_unbound(Reading& reading);
void read_bind(Reading& reading);
void read_pdns_old_style(Reading& reading);
void read_pdns_yaml(Reading& reading);
void read_knot_lua(Reading& reading);
void read_knot_yaml(Reading& reading);
void read_dnsdist_lua(Reading& reading);
void read_dnsdist_yaml(Reading& reading);
void read_coredns(Reading& reading);

}  // namespace dnscachesim::cli
