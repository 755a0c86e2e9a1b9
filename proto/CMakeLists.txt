# Generated code is not held to the project's warnings, and its headers count as system ones.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

set(protos edgewise/v1/edgewise.proto edgewise/internal/stored.proto edgewise/internal/worker.proto)
list(TRANSFORM protos REPLACE "(.*)[.]proto" "${generated}/\\1" OUTPUT_VARIABLE stems)
set(outputs)
foreach(ending IN ITEMS .pb.cc .pb.h .grpc.pb.cc .grpc.pb.h)
  list(TRANSFORM stems APPEND ${ending} OUTPUT_VARIABLE files)
  list(APPEND outputs ${files})
endforeach()

add_custom_command(
  OUTPUT ${outputs}
  COMMAND protobuf::protoc -I. --cpp_out=${generated} --grpc_out=${generated}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

# Only the public API and the worker protocol have services, and their stubs can be one unit.
file(CONFIGURE OUTPUT stubs.cc CONTENT
  "#include \"edgewise/v1/edgewise.grpc.pb.cc\"\n#include \"edgewise/internal/worker.grpc.pb.cc\"\n")
add_library(edgewise_proto STATIC ${outputs} ${CMAKE_CURRENT_BINARY_DIR}/stubs.cc)
list(FILTER outputs INCLUDE REGEX "[.]grpc[.]")
set_source_files_properties(${outputs} PROPERTIES HEADER_FILE_ONLY ON)
target_compile_options(edgewise_proto PRIVATE $<$<CONFIG:Release>:-O2>)
add_library(edgewise::proto ALIAS edgewise_proto)
target_include_directories(edgewise_proto SYSTEM PUBLIC ${generated})
target_link_libraries(edgewise_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)
