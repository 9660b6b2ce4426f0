// Numbers that the DNS assigns, and their mnemonics.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dnscachesim::wire {

namespace type {
constexpr uint16_t kA = 1, kNs = 2, kCname = 5, kSoa = 6, kPtr = 12, kMx = 15, kTxt = 16,
                   kAaaa = 28, kSrv = 33, kNaptr = 35, kDname = 39, kOpt = 41, kDs = 43,
                   kRrsig = 46, kNsec = 47, kDnskey = 48, kNsec3 = 50, kSvcb = 64, kHttps = 65,
                   kTsig = 250, kIxfr = 251, kAxfr = 252, kAny = 255;
}  // namespace type

namespace rcode {
constexpr uint16_t kNoError = 0, kServFail = 2, kNxDomain = 3, kNotImplemented = 4, kRefused = 5;
}  // namespace rcode

/// Bits of the header's second word (RFC 1035 §4.1.1, RFC 4035 §3.2).
namespace flag {
constexpr uint16_t kResponse = 0x8000, kAuthoritative = 0x0400, kTruncated = 0x0200,
                   kRecursionDesired = 0x0100, kRecursionAvailable = 0x0080,
                   kAuthenticData = 0x0020, kCheckingDisabled = 0x0010;
}  // namespace flag

/// EDNS option codes.
namespace option {
constexpr uint16_t kClientSubnet = 8, kExtendedError = 15;
}  // namespace option

constexpr uint16_t kClassIn = 1;
constexpr uint8_t kOpcodeQuery = 0;

/// Unknown values read `TYPE65280`, `CLASS5` (RFC 3597 §5) and `RCODE12`.
std::string type_to_text(uint16_t type);
std::string class_to_text(uint16_t rclass);
std::string rcode_to_text(uint16_t rcode);

/// These take a mnemonic in any letter case, the generic form, or a bare number.
std::optional<uint16_t> type_from_text(std::string_view text);
std::optional<uint16_t> class_from_text(std::string_view text);
std::optional<uint16_t> rcode_from_text(std::string_view text);

}  // namespace dnscachesim::wire
