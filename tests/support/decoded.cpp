#include "support/decoded.h"

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

// Or ldns defines `bool` for itself.
#define HAVE_STDBOOL_H 1
#include <ldns/ldns.h>

namespace dnscachesim::test {
namespace {

using LdnsPacket = std::unique_ptr<ldns_pkt, decltype(&ldns_pkt_free)>;

struct Flag {
  const char* name;
  bool (*get)(const ldns_pkt*);
  void (*set)(ldns_pkt*, bool);
};

const std::array<Flag, 9> kFlags{{
    {"qr", ldns_pkt_qr, ldns_pkt_set_qr},
    {"aa", ldns_pkt_aa, ldns_pkt_set_aa},
    {"tc", ldns_pkt_tc, ldns_pkt_set_tc},
    {"rd", ldns_pkt_rd, ldns_pkt_set_rd},
    {"ra", ldns_pkt_ra, ldns_pkt_set_ra},
    {"ad", ldns_pkt_ad, ldns_pkt_set_ad},
    {"cd", ldns_pkt_cd, ldns_pkt_set_cd},
    {"edns", ldns_pkt_edns, nullptr},
    {"do", ldns_pkt_edns_do, ldns_pkt_set_edns_do},
}};

std::string taken(char* text) {
  const std::unique_ptr<char, decltype(&free)> owner(text, free);
  return text;
}

Bytes bytes_of(const ldns_rdf* field) {
  return {ldns_rdf_data(field), ldns_rdf_size(field)};
}

void add_records(const ldns_rr_list* list, int section, std::vector<DecodedRecord>& out) {
  for (size_t i = 0; i < ldns_rr_list_rr_count(list); ++i) {
    const ldns_rr* record = ldns_rr_list_rr(list, i);
    if (ldns_rr_get_type(record) == LDNS_RR_TYPE_OPT) continue;
    if (ldns_rr_get_type(record) == LDNS_RR_TYPE_TSIG) continue;
    std::string data;
    for (size_t field = 0; field < ldns_rr_rd_count(record); ++field) {
      ldns_dname2canonical(ldns_rr_rdf(record, field));
      data += as_text(bytes_of(ldns_rr_rdf(record, field)));
    }
    ldns_dname2canonical(ldns_rr_owner(record));
    out.push_back({section, taken(ldns_rdf2str(ldns_rr_owner(record))),
                   static_cast<uint16_t>(ldns_rr_get_type(record)),
                   static_cast<uint16_t>(ldns_rr_get_class(record)), ldns_rr_ttl(record), data});
  }
}

void add_options(Bytes data, Decoded& out) {
  while (data.size() >= 4 && data.size() - 4 >= ldns_read_uint16(&data[2])) {
    const size_t size = ldns_read_uint16(&data[2]);
    out.options.emplace_back(ldns_read_uint16(data.data()), as_text(data.subspan(4, size)));
    data = data.subspan(4 + size);
  }
}

void push(ldns_pkt* packet, ldns_pkt_section section, const std::string& line) {
  ldns_rr* record = nullptr;
  const ldns_status status = section == LDNS_SECTION_QUESTION
                                 ? ldns_rr_new_question_frm_str(&record, line.c_str(), {}, {})
                                 : ldns_rr_new_frm_str(&record, line.c_str(), 0, {}, {});
  if (status != LDNS_STATUS_OK) throw std::invalid_argument("ldns cannot read " + line);
  ldns_pkt_push_rr(packet, section, record);
}

void set_edns(ldns_pkt* packet, const MessageText& text) {
  ldns_pkt_set_edns_udp_size(packet, text.udp_size);
  ldns_pkt_set_edns_extended_rcode(packet, static_cast<uint8_t>(text.rcode >> 4));
  std::vector<uint8_t> data;
  for (const auto& [code, value] : text.options) {
    data.resize(data.size() + 4 + value.size());
    uint8_t* out = &data[data.size() - 4 - value.size()];
    put_bytes(put_be16(put_be16(out, code), static_cast<uint16_t>(value.size())), as_bytes(value));
  }
  if (data.empty()) return;
  ldns_pkt_set_edns_data(packet,
                         ldns_rdf_new_frm_data(LDNS_RDF_TYPE_UNKNOWN, data.size(), data.data()));
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const DecodedRecord& record) {
  return out << record.section << ' ' << record.owner << ' ' << record.ttl << " class "
             << record.rclass << " type " << record.type << ", " << record.data.size() << " bytes";
}

std::vector<std::string> Decoded::outline() const {
  std::vector<std::string> lines;
  lines.reserve(records.size());
  for (const DecodedRecord& record : records) {
    lines.push_back(record.owner + " " + std::to_string(record.ttl) + " " +
                    taken(ldns_rr_type2str(static_cast<ldns_rr_type>(record.type))));
  }
  return lines;
}

std::vector<DecodedRecord> Decoded::unrotated() const {
  std::vector<DecodedRecord> sorted = records;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::find_if(first, sorted.end(), [&](const DecodedRecord& other) {
      return other.owner != first->owner || other.type != first->type ||
             other.section != first->section;
    });
    std::vector<std::string> data;
    for (auto record = first; record != end; ++record) data.push_back(record->data);
    if (first->type == LDNS_RR_TYPE_A || first->type == LDNS_RR_TYPE_AAAA) std::ranges::sort(data);
    for (std::string& item : data) (first++)->data = std::move(item);
  }
  return sorted;
}

std::optional<Decoded> try_decode(Bytes message) {
  ldns_pkt* raw = nullptr;
  if (ldns_wire2pkt(&raw, message.data(), message.size()) != LDNS_STATUS_OK) return std::nullopt;
  const LdnsPacket packet(raw, ldns_pkt_free);
  Decoded out{.id = ldns_pkt_id(raw),
              .rcode = static_cast<uint16_t>(ldns_pkt_get_rcode(raw) |
                                             ldns_pkt_edns_extended_rcode(raw) << 4)};
  for (const Flag& flag : kFlags) {
    if (flag.get(raw)) out.flags.append(out.flags.empty() ? "" : " ").append(flag.name);
  }
  if (const ldns_rr* question = ldns_rr_list_rr(ldns_pkt_question(raw), 0)) {
    out.question = taken(ldns_rdf2str(ldns_rr_owner(question)));
  }
  add_records(ldns_pkt_answer(raw), 0, out.records);
  add_records(ldns_pkt_authority(raw), 1, out.records);
  add_records(ldns_pkt_additional(raw), 2, out.records);
  if (const ldns_rdf* options = ldns_pkt_edns_data(raw)) add_options(bytes_of(options), out);
  return out;
}

Decoded decode(Bytes message) {
  std::optional<Decoded> decoded = try_decode(message);
  if (!decoded) throw std::runtime_error("ldns cannot decode the message");
  return std::move(*decoded);
}

std::vector<uint8_t> encode(const MessageText& text) {
  const LdnsPacket packet(ldns_pkt_new(), ldns_pkt_free);
  ldns_pkt* raw = packet.get();
  ldns_pkt_set_id(raw, text.id);
  ldns_pkt_set_rcode(raw, text.rcode & 0xF);
  for (const Flag& flag : kFlags) {
    if (flag.set != nullptr) flag.set(raw, text.flags.find(flag.name) != std::string::npos);
  }
  if (text.flags.find("edns") != std::string::npos) set_edns(raw, text);
  push(raw, LDNS_SECTION_QUESTION, text.question);
  for (const std::string& line : text.answer) push(raw, LDNS_SECTION_ANSWER, line);
  for (const std::string& line : text.authority) push(raw, LDNS_SECTION_AUTHORITY, line);
  for (const std::string& line : text.additional) push(raw, LDNS_SECTION_ADDITIONAL, line);

  uint8_t* wire = nullptr;
  size_t size = 0;
  if (ldns_pkt2wire(&wire, raw, &size) != LDNS_STATUS_OK) {
    throw std::runtime_error("ldns cannot encode the message");
  }
  const std::unique_ptr<uint8_t, decltype(&free)> owner(wire, free);
  return {wire, wire + size};
}

}  // namespace dnscachesim::test
