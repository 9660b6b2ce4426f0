// The ways in which the ladder holds the records of an entry.
//
// Each is built from the records in section order, and gives them back through
// `for_each(reading, visit)`, as `visit(record, is_owned_by_question)`.
#pragma once

#include <optional>
#include <vector>

#include "cache/layout/ladder/parsed_data.h"

namespace dnscachesim::cache::ladder {

using wire::Section;

/// What building an entry needs.
struct Workshop {
  CountingHeap& heap;
  wire::Name question;
  std::vector<uint8_t>& scratch;
};

/// A copy of the name in every record.
class OwnedName {
 public:
  OwnedName(const Workshop& shop, wire::Name name) : bytes_(shop.heap, name.bytes()) {}

  /// Empty if it is the question's name.
  std::optional<wire::Name> unless(wire::Name question) const {
    const wire::Name name(bytes_.items());
    return name == question ? std::nullopt : std::optional(name);
  }
  void visit_blocks(BlockVisitor& visit) const { bytes_.visit_blocks(visit); }

 private:
  Slice<uint8_t> bytes_;
};

/// Null for the question's name; any other is boxed.
class ElidedName {
 public:
  ElidedName(const Workshop& shop, wire::Name name) {
    if (name == shop.question) return;
    first_ = shop.heap.allocate<uint8_t>(name.size());
    put_bytes(first_, name.bytes());
  }

  std::optional<wire::Name> unless(wire::Name /*question*/) const {
    return first_ == nullptr ? std::nullopt : std::optional(wire::Name::at(first_));
  }
  void visit_blocks(BlockVisitor& visit) const {
    if (first_ != nullptr) visit({first_, wire::Name::at(first_).size()});
  }

 private:
  uint8_t* first_ = nullptr;
};

/// What reading an entry needs. `scratch` holds the largest record data.
struct Reading {
  wire::Name question;
  uint8_t* scratch;
};

template <typename Step>
class ParsedRecord {
 public:
  using List = typename Step::template List<ParsedRecord>;

  static List list_of(const Workshop& shop, std::span<const wire::Record> records) {
    return {shop.heap, records, [&](const auto& record) { return ParsedRecord(shop, record); }};
  }

  template <typename Visitor>
  void read(const Reading& reading, Section section, Visitor& visit) const {
    const std::optional<wire::Name> owner = owner_.unless(reading.question);
    visit({owner.value_or(reading.question), type_, rclass_, ttl_, section,
           data_.to_wire(reading.scratch)},
          !owner);
  }

  void visit_blocks(BlockVisitor& visit) const {
    owner_.visit_blocks(visit);
    data_.visit_blocks(visit);
  }

 private:
  ParsedRecord(const Workshop& shop, const wire::Record& record)
      : owner_(shop, record.owner),
        ttl_(record.ttl),
        type_(record.type),
        rclass_(record.rclass),
        data_(shop.heap, record.type, record.data) {}

  typename Step::Owner owner_;
  uint32_t ttl_;
  uint16_t type_;
  uint16_t rclass_;
  typename Step::Data data_;
};

/// The index of the first record of `section`, or of a later one.
inline uint16_t start_of(Section section, std::span<const wire::Record> records) {
  const auto first = std::ranges::lower_bound(records, section, {}, &wire::Record::section);
  return static_cast<uint16_t>(first - records.begin());
}

/// A list for each section.
template <typename Step>
class ThreeLists {
 public:
  ThreeLists(const Workshop& shop, std::span<const wire::Record> records) {
    const auto authority = records.begin() + start_of(Section::kAuthority, records);
    const auto additional = records.begin() + start_of(Section::kAdditional, records);
    sections_ = {Record::list_of(shop, {records.begin(), authority}),
                 Record::list_of(shop, {authority, additional}),
                 Record::list_of(shop, {additional, records.end()})};
  }

  template <typename Visitor>
  void for_each(const Reading& reading, Visitor visit) const {
    for (size_t i = 0; i < sections_.size(); ++i) {
      for (const Record& record : sections_[i].items()) {
        record.read(reading, static_cast<Section>(i), visit);
      }
    }
  }

  void visit_blocks(BlockVisitor& visit) const {
    for (const auto& section : sections_) section.visit_blocks(visit);
  }

 private:
  using Record = ParsedRecord<Step>;
  std::array<typename Record::List, 3> sections_;
};

/// Where the second and third sections start, counted in records.
class SectionOffsets {
 public:
  explicit SectionOffsets(std::span<const wire::Record> records)
      : authority_(start_of(Section::kAuthority, records)),
        additional_(start_of(Section::kAdditional, records)) {}

  Section section_of(size_t index) const {
    if (index < authority_) return Section::kAnswer;
    return index < additional_ ? Section::kAuthority : Section::kAdditional;
  }

 private:
  uint16_t authority_;
  uint16_t additional_;
};

/// One list for all sections.
template <typename Step>
class OneList {
 public:
  OneList(const Workshop& shop, std::span<const wire::Record> records)
      : records_(Record::list_of(shop, records)), offsets_(records) {}

  template <typename Visitor>
  void for_each(const Reading& reading, Visitor visit) const {
    size_t index = 0;
    for (const Record& record : records_.items()) {
      record.read(reading, offsets_.section_of(index++), visit);
    }
  }

  void visit_blocks(BlockVisitor& visit) const { records_.visit_blocks(visit); }

 private:
  using Record = ParsedRecord<Step>;
  typename Record::List records_;
  SectionOffsets offsets_;
};

}  // namespace dnscachesim::cache::ladder
