// A record's data, from its presentation form to its wire form.
#pragma once

#include <vector>

#include "formats/log/entry.h"
#include "formats/log/fields.h"

namespace dnscachesim::formats::log {

/// Makes `record` an A or AAAA record, if `text` is an address.
inline bool read_address_record(std::string_view text, LoggedRecord& record) {
  record.address = parse_address(text);
  if (!record.address) return false;
  record.type = contains(text, ':') ? wire::type::kAaaa : wire::type::kA;
  record.data = text;
  return true;
}

class RecordText {
 public:
  /// Numbers before a name may be missing, as in Zeek's logs. Empty where the text or the type is
  /// not understood. The result lasts until the next call.
  Bytes to_wire(const LoggedRecord& record);

 private:
  std::optional<Address> address_;
  std::vector<uint8_t> data_;
};

}  // namespace dnscachesim::formats::log
