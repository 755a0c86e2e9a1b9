#include "clients/python/native/module.h"

#include <nanobind/stl/string.h>

#include "algorithms/lanes/instruction_sets.h"
#include "common/machine.h"
#include "protocol/api_codec.h"
#include "protocol/channel.h"

namespace edgewise::python {
namespace {

void Translate(const std::exception_ptr& thrown, void* /*unused*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const v1::JobError coded = protocol::Encode(error);
    const nb::object made =
        nb::module_::import_("edgewise._errors").attr("error_of")(coded.code(), coded.message());
    PyErr_SetObject(made.type().ptr(), made.ptr());
  }
}

void Define(nb::module_& module) {
  nb::set_leak_warnings(false);  // A daemon thread may well hold a client until the end.
  nb::register_exception_translator(Translate);
  protocol::QuietenGrpc();
  if (const auto name = Environment("EDGEWISE_INSTRUCTION_SET"))
    algorithms::UseInstructionSet(*name);
  BindColumns(module);
  BindGraphs(module);
  BindClusters(module);
}

}  // namespace
}  // namespace edgewise::python

NB_MODULE(_native, module) { edgewise::python::Define(module); }
