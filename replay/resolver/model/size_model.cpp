#include "replay/resolver/model/size_model.h"

#include <algorithm>
#include <cmath>

namespace dnscachesim::replay {
namespace {

double bytes_of(const SizeModel::PerRecords& cost, const EntryShape::Records& count) {
  return cost.rrset * count.rrsets + cost.record * count.records +
         cost.signature * count.signatures + cost.data_byte * count.data_bytes;
}

}  // namespace

uint32_t SizeModel::bytes(const EntryShape& shape) const {
  const double total = fixed + name_byte * shape.name_bytes + wire_byte * shape.wire_bytes +
                       denial_byte * shape.denial_bytes + bytes_of(all, shape.all) +
                       bytes_of(own, shape.own) + (shape.was_asked ? asked : 0) +
                       (shape.is_negative ? negative : 0);
  return static_cast<uint32_t>(std::lround(std::max(total, 0.0)));
}

}  // namespace dnscachesim::replay
