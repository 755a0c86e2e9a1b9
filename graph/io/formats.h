// Recognises files that are not edge lists. Many of them would parse as one, and give wrong scores.
#pragma once

#include "graph/io/line_reader.h"

namespace edgewise {

// Refuses archives, spreadsheets and text in UTF-16, which no option can make readable.
void RejectBinaryFormats(LineReader& file);

// Refuses graph formats that are text, known by their signature or else by their name.
void RejectOtherTextFormats(LineReader& file);

}  // namespace edgewise
