#include "cache/wire/codes.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

namespace dnscachesim::wire {
namespace {

struct Mnemonic {
  uint16_t code;
  std::string_view text;
};

// Searched in order, so the types that logs name most often come first.
constexpr auto kTypes = std::to_array<Mnemonic>(
    {{1, "A"},           {28, "AAAA"},       {65, "HTTPS"},      {16, "TXT"},    {12, "PTR"},
     {5, "CNAME"},       {2, "NS"},          {6, "SOA"},         {15, "MX"},     {33, "SRV"},
     {3, "MD"},          {4, "MF"},          {7, "MB"},          {8, "MG"},      {9, "MR"},
     {10, "NULL"},       {11, "WKS"},        {13, "HINFO"},      {14, "MINFO"},  {17, "RP"},
     {18, "AFSDB"},      {19, "X25"},        {20, "ISDN"},       {21, "RT"},     {22, "NSAP"},
     {23, "NSAP-PTR"},   {24, "SIG"},        {25, "KEY"},        {26, "PX"},     {27, "GPOS"},
     {29, "LOC"},        {30, "NXT"},        {31, "EID"},        {32, "NIMLOC"}, {34, "ATMA"},
     {35, "NAPTR"},      {36, "KX"},         {37, "CERT"},       {38, "A6"},     {39, "DNAME"},
     {40, "SINK"},       {41, "OPT"},        {42, "APL"},        {43, "DS"},     {44, "SSHFP"},
     {45, "IPSECKEY"},   {46, "RRSIG"},      {47, "NSEC"},       {48, "DNSKEY"}, {49, "DHCID"},
     {50, "NSEC3"},      {51, "NSEC3PARAM"}, {52, "TLSA"},       {53, "SMIMEA"}, {55, "HIP"},
     {56, "NINFO"},      {57, "RKEY"},       {58, "TALINK"},     {59, "CDS"},    {60, "CDNSKEY"},
     {61, "OPENPGPKEY"}, {62, "CSYNC"},      {63, "ZONEMD"},     {64, "SVCB"},   {66, "DSYNC"},
     {99, "SPF"},        {104, "NID"},       {105, "L32"},       {106, "L64"},   {107, "LP"},
     {108, "EUI48"},     {109, "EUI64"},     {249, "TKEY"},      {250, "TSIG"},  {251, "IXFR"},
     {252, "AXFR"},      {253, "MAILB"},     {254, "MAILA"},     {255, "ANY"},   {255, "*"},
     {256, "URI"},       {257, "CAA"},       {258, "AVC"},       {259, "DOA"},   {260, "AMTRELAY"},
     {261, "RESINFO"},   {262, "WALLET"},    {263, "CLA"},       {264, "IPN"},   {67, "HHIT"},
     {68, "BRID"},       {100, "UINFO"},     {101, "UID"},       {102, "GID"},   {103, "UNSPEC"},
     {128, "NXNAME"},    {23, "NSAP_PTR"},   {65533, "KEYDATA"}, {32768, "TA"},  {32769, "DLV"}});

constexpr auto kClasses = std::to_array<Mnemonic>(
    {{1, "IN"}, {3, "CH"}, {3, "CHAOS"}, {4, "HS"}, {4, "HESIOD"}, {254, "NONE"}, {255, "ANY"}});

constexpr auto kRcodes = std::to_array<Mnemonic>(
    {{0, "NOERROR"},   {3, "NXDOMAIN"},  {2, "SERVFAIL"},   {1, "FORMERR"},  {4, "NOTIMP"},
     {4, "NOTIMPL"},   {5, "REFUSED"},   {6, "YXDOMAIN"},   {7, "YXRRSET"},  {8, "NXRRSET"},
     {9, "NOTAUTH"},   {10, "NOTZONE"},  {11, "DSOTYPENI"}, {16, "BADVERS"}, {16, "BADSIG"},
     {17, "BADKEY"},   {18, "BADTIME"},  {19, "BADMODE"},   {20, "BADNAME"}, {21, "BADALG"},
     {22, "BADTRUNC"}, {23, "BADCOOKIE"}});

bool spells(std::string_view text, std::string_view upper_case) {
  return std::ranges::equal(text, upper_case, [](char a, char b) {
    return (a >= 'a' && a <= 'z' ? a - ('a' - 'A') : a) == b;
  });
}

std::string to_text(std::span<const Mnemonic> table, std::string_view prefix, uint16_t code) {
  const auto found = std::ranges::find(table, code, &Mnemonic::code);
  return found != table.end() ? std::string(found->text)
                              : std::string(prefix).append(std::to_string(code));
}

std::optional<uint16_t> from_text(std::span<const Mnemonic> table, std::string_view prefix,
                                  std::string_view text) {
  for (const Mnemonic& row : table) {
    if (spells(text, row.text)) return row.code;
  }
  if (spells(text.substr(0, prefix.size()), prefix)) text.remove_prefix(prefix.size());
  uint16_t code = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), code);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return code;
}

}  // namespace

std::string type_to_text(uint16_t type) {
  return to_text(kTypes, "TYPE", type);
}
std::string class_to_text(uint16_t rclass) {
  return to_text(kClasses, "CLASS", rclass);
}
std::string rcode_to_text(uint16_t rcode) {
  return to_text(kRcodes, "RCODE", rcode);
}

std::optional<uint16_t> type_from_text(std::string_view text) {
  return from_text(kTypes, "TYPE", text);
}
std::optional<uint16_t> class_from_text(std::string_view text) {
  return from_text(kClasses, "CLASS", text);
}
std::optional<uint16_t> rcode_from_text(std::string_view text) {
  return from_text(kRcodes, "RCODE", text);
}

}  // namespace dnscachesim::wire
