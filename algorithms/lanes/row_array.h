// A row for each vertex.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "common/huge_pages.h"

namespace edgewise::algorithms {

// A row must be written before it is read. So those that no batch reaches are never touched.
template <typename Row>
class RowArray {
 public:
  explicit RowArray(std::size_t count)
      : rows_(static_cast<Row*>(::operator new(count * sizeof(Row), kAlignment)), Free{count}) {
    AskForHugePages(rows_.get(), count * sizeof(Row));
  }

  Row* data() const { return rows_.get(); }
  Row& operator[](std::size_t i) const { return data()[i]; }

 private:
  static constexpr std::align_val_t kAlignment{4096};

  struct Free {
    void operator()(Row* rows) const { ::operator delete(rows, count * sizeof(Row), kAlignment); }
    std::size_t count;
  };

  std::unique_ptr<Row, Free> rows_;
};

}  // namespace edgewise::algorithms
