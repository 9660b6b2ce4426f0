// The values that log lines hold, from text to their wire form.
#pragma once

#include <vector>

#include "formats/event.h"

namespace dnscachesim::formats::log {

std::optional<Address> parse_address(std::string_view text);

/// Presentation form, in which Zeek's `\xHH` escapes may also appear.
std::optional<wire::Name> parse_name(std::string_view text, wire::NameBuffer& out);

/// `ADDRESS/SOURCE` or `ADDRESS/SOURCE/SCOPE`.
std::optional<wire::ClientSubnet> parse_subnet(std::string_view text);

/// Any name for UDP, TCP or a protocol above them.
Transport parse_transport(std::string_view text);

/// The header bit with this two-letter name, in either case; 0 if there is none.
uint16_t flag_named(std::string_view name);

/// Whole seconds, written as any kind of number.
std::optional<uint32_t> parse_ttl(std::string_view text);
std::optional<uint32_t> ttl_from_number(double seconds);

/// Replaces `out` by a record's data, from its presentation form. Numbers before a name may be
/// missing, as in Zeek's logs. Leaves `out` empty where the text or the type is not understood.
void parse_record_data(uint16_t type, std::string_view text, std::vector<uint8_t>& out);

}  // namespace dnscachesim::formats::log
