#include "replay/resolver/model/packed_answer.h"

namespace dnscachesim::replay {
namespace {

struct ContentsHead {
  uint16_t rcode;
  bool authentic_data;
  uint16_t records;
  uint16_t errors;
};

struct RecordHead {
  uint32_t ttl;
  uint16_t type;
  uint16_t rclass;
  wire::Section section;
};

struct LinkHead {
  uint8_t absent_size;
  uint8_t zones;
};

// Packing runs twice: first with no place to write to, which gives the size.
struct Packer {
  void add(Bytes bytes) {
    if (first != nullptr) put_bytes(first + size, bytes);
    size += bytes.size();
  }

  uint8_t* first = nullptr;
  size_t size = 0;
};

template <typename Packing>
void append_to(std::vector<uint8_t>& out, Packing pack) {
  Packer measure;
  pack(measure);
  out.resize(out.size() + measure.size);
  Packer packer{out.data() + out.size() - measure.size};
  pack(packer);
}

template <typename T>
void pack_value(const T& value, Packer& out) {
  out.add({reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

template <typename Size>
void pack_bytes(Bytes bytes, Packer& out) {
  pack_value(static_cast<Size>(bytes.size()), out);
  out.add(bytes);
}

template <typename Size>
Bytes unpack_bytes(const uint8_t*& at) {
  const size_t size = unpack_value<Size>(at);
  return {std::exchange(at, at + size), size};
}

void pack_contents(const wire::Answer& contents, Packer& out) {
  pack_value(ContentsHead{contents.rcode, contents.authentic_data,
                          static_cast<uint16_t>(contents.records.size()),
                          static_cast<uint16_t>(contents.errors.size())},
             out);
  for (const wire::Record& record : contents.records) {
    pack_value(RecordHead{record.ttl, record.type, record.rclass, record.section}, out);
    pack_bytes<uint8_t>(record.owner.bytes(), out);
    pack_bytes<uint32_t>(record.data, out);
  }
  for (const wire::ExtendedError& error : contents.errors) {
    pack_value(error.code, out);
    pack_bytes<uint16_t>(error.text, out);
  }
}

// The zones of all links come first.
void pack_links(std::span<const Link> links, Packer& out) {
  pack_value(static_cast<uint8_t>(links.size()), out);
  if (links.empty()) return;
  size_t zones = 0;
  for (const Link& link : links) zones += link.zones.size();
  pack_value(static_cast<uint16_t>(zones), out);
  for (const Link& link : links)
    out.add({reinterpret_cast<const uint8_t*>(link.zones.data()), link.zones.size_bytes()});
  for (const Link& link : links) {
    pack_value(LinkHead{link.absent_size, static_cast<uint8_t>(link.zones.size())}, out);
    pack_bytes<uint8_t>(link.name.bytes(), out);
  }
}

void pack_key_with(const cache::Key& key, Packer& out) {
  pack_value(key.hash(), out);
  pack_value(static_cast<uint8_t>(key.name().size()), out);
  pack_bytes<uint16_t>(key.bytes(), out);
}

}  // namespace

void pack_key(const cache::Key& key, std::vector<uint8_t>& out) {
  append_to(out, [&](Packer& packer) { pack_key_with(key, packer); });
}

cache::Key unpack_key(const uint8_t*& at) {
  const auto hash = unpack_value<cache::KeyHash>(at);
  const size_t name_size = unpack_value<uint8_t>(at);
  return {unpack_bytes<uint16_t>(at), name_size, hash};
}

[[gnu::flatten]] void pack_answer(Answer answer, std::vector<uint8_t>& out) {
  append_to(out, [&](Packer& packer) {
    pack_value(static_cast<uint16_t>(answer.parts.size()), packer);
    for (const AnswerPart& part : answer.parts) {
      pack_value<PartFacts>(part, packer);
      pack_key_with(part.key, packer);
      pack_bytes<uint8_t>(part.alias_target ? part.alias_target->bytes() : Bytes(), packer);
      if (!part.key.bytes().empty()) pack_contents(part.contents, packer);
    }
    pack_links(answer.links, packer);
  });
}

Answer AnswerUnpacker::unpack(const uint8_t* packed) {
  parts_.resize(unpack_value<uint16_t>(packed));
  for (size_t i = 0; i < parts_.size(); ++i) {
    AnswerPart& part = parts_[i];
    static_cast<PartFacts&>(part) = unpack_value<PartFacts>(packed);
    part.key = unpack_key(packed);
    const Bytes target = unpack_bytes<uint8_t>(packed);
    part.alias_target = target.empty() ? std::nullopt : std::optional(wire::Name(target));
    part.contents = part.key.bytes().empty() ? wire::Answer() : unpack_contents(packed, i);
  }
  unpack_links(packed);
  return {parts_, links_};
}

void AnswerUnpacker::unpack_links(const uint8_t* at) {
  links_.resize(unpack_value<uint8_t>(at));
  if (links_.empty()) return;
  zones_.resize(unpack_value<uint16_t>(at));
  for (Zone& zone : zones_) zone = unpack_value<Zone>(at);
  const Zone* zones = zones_.data();
  for (Link& link : links_) {
    const auto head = unpack_value<LinkHead>(at);
    link = {wire::Name(unpack_bytes<uint8_t>(at)), {zones, head.zones}, head.absent_size};
    zones += head.zones;
  }
}

wire::Answer AnswerUnpacker::unpack_contents(const uint8_t*& at, size_t part) {
  records_.resize(std::max(records_.size(), part + 1));
  errors_.resize(records_.size());
  const auto head = unpack_value<ContentsHead>(at);
  records_[part].resize(head.records);
  errors_[part].resize(head.errors);
  for (wire::Record& record : records_[part]) {
    const auto [ttl, type, rclass, section] = unpack_value<RecordHead>(at);
    const wire::Name owner(unpack_bytes<uint8_t>(at));
    record = {owner, type, rclass, ttl, section, unpack_bytes<uint32_t>(at)};
  }
  for (wire::ExtendedError& error : errors_[part]) {
    error.code = unpack_value<uint16_t>(at);
    error.text = unpack_bytes<uint16_t>(at);
  }
  return {head.rcode, head.authentic_data, records_[part], errors_[part]};
}

}  // namespace dnscachesim::replay
