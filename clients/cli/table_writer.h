// Result rows as text.
#pragma once

#include <cstdint>
#include <string>

#include "edgewise/table.h"

namespace edgewise::cli {

enum class TableFormat : std::uint8_t { kCsv, kTsv, kJsonLines };

// By the file's ending; CSV for one that means nothing. Refuses those of formats that it cannot
// write.
TableFormat FormatOf(const std::string& path);

std::string FormatHeader(const Table& table, TableFormat format);

// Ids are as they were written. Numbers have the fewest digits that read back as the same double,
// and no exponent from 1e-4 up to 1e16.
std::string FormatRows(const Table& table, TableFormat format);

}  // namespace edgewise::cli
