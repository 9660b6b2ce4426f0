#include "formats/log/parser.h"

namespace dnscachesim::formats::log {

// Each is in its own file, in `parsers/`.
std::unique_ptr<Parser> make_adguard_parser();
std::unique_ptr<Parser> make_bind_parser();
std::unique_ptr<Parser> make_coredns_parser();
std::unique_ptr<Parser> make_dns_collector_parser();
std::unique_ptr<Parser> make_dnsmasq_parser();
std::unique_ptr<Parser> make_dump_parser();
std::unique_ptr<Parser> make_infoblox_parser();
std::unique_ptr<Parser> make_pihole_export_parser();
std::unique_ptr<Parser> make_powerdns_parser();
std::unique_ptr<Parser> make_route53_parser();
std::unique_ptr<Parser> make_suricata_parser();
std::unique_ptr<Parser> make_table_parser();
std::unique_ptr<Parser> make_unbound_parser();
std::unique_ptr<Parser> make_windows_parser();
std::unique_ptr<Parser> make_zeek_json_parser();
std::unique_ptr<Parser> make_zeek_tsv_parser();

std::span<const LogFormat> log_formats() {
  // JSON comes first, since its strings could hold anything, and a table could be many things.
  static constexpr auto kFormats = std::to_array<LogFormat>({
      {"Zeek JSON log", make_zeek_json_parser},
      {"DNS-collector JSON log", make_dns_collector_parser},
      {"Route 53 Resolver log", make_route53_parser},
      {"AdGuard Home log", make_adguard_parser},
      {"Suricata EVE log", make_suricata_parser},
      {"Zeek log", make_zeek_tsv_parser},
      {"BIND log", make_bind_parser, true},
      {"Infoblox log", make_infoblox_parser, true},
      {"Unbound log", make_unbound_parser, true},
      {"dnsmasq log", make_dnsmasq_parser, true},
      {"CoreDNS log", make_coredns_parser, true},
      {"PowerDNS Recursor log", make_powerdns_parser, true},
      {"Windows DNS Server log", make_windows_parser},
      {"dnscachesim dump", make_dump_parser},
      {"Pi-hole export", make_pihole_export_parser},
      {"table", make_table_parser},
  });
  return kFormats;
}

}  // namespace dnscachesim::formats::log
