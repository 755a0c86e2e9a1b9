# What a wheel holds besides edgewise/: the engine as a module, the program, and the files that are
# made from it.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS)
edgewise_sources(_native native/clusters.cc native/columns.cc native/graphs.cc native/module.cc)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(_native PRIVATE edgewise::cli_parts edgewise::protocol)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
edgewise_warnings(_native)

set(package ${CMAKE_CURRENT_BINARY_DIR}/edgewise)
set(protos ${PROJECT_SOURCE_DIR}/proto)
add_custom_target(python_client
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND protobuf::protoc -I${protos} --descriptor_set_out=api.pb --pyi_out=.
          ${protos}/edgewise/v1/edgewise.proto
  COMMAND ${CMAKE_COMMAND} -E touch ${package}/v1/__init__.py
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
          ${package} api.pb $<TARGET_FILE:edgewise> $<TARGET_FILE:_native>
  DEPENDS edgewise _native)

# There the extra `cuda` puts NCCL.
set_property(TARGET _native APPEND PROPERTY INSTALL_RPATH $ORIGIN/../nvidia/nccl/lib)
set_property(TARGET edgewise APPEND PROPERTY INSTALL_RPATH $ORIGIN/../../nvidia/nccl/lib)

install(DIRECTORY ${package} DESTINATION .)
install(TARGETS _native DESTINATION edgewise)
install(TARGETS edgewise DESTINATION edgewise/bin)
