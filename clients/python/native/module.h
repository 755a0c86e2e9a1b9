// The parts of the module edgewise._native. What is small crosses as the bytes of the public API's
// messages, options as the command line's flags, and columns as arrays that neither side copies.
#pragma once

#include <google/protobuf/message_lite.h>
#include <nanobind/nanobind.h>

#include <string>

#include "common/errors.h"
#include "graph/io/rows.h"

namespace edgewise::python {

namespace nb = nanobind;

void BindColumns(nb::module_& module);
void BindGraphs(nb::module_& module);
void BindClusters(nb::module_& module);

// Of an array of 64-bit numbers, or a list of text. It lasts as long as that does.
graph::ColumnView ViewOf(nb::handle cells);

inline nb::bytes Serialized(const google::protobuf::MessageLite& message) {
  const std::string bytes = message.SerializeAsString();
  return nb::bytes(bytes.data(), bytes.size());
}

template <typename Message>
Message Parsed(const nb::bytes& bytes) {
  Message message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    Reject("a message is too large, or makes no sense");
  return message;
}

}  // namespace edgewise::python
