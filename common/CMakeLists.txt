edgewise_library(common
  SOURCES atomic_file.cc columns.cc errors.cc log.cc small_file.cc text.cc toml_file.cc version.cc
  PUBLIC spdlog::spdlog Threads::Threads
  PRIVATE tomlplusplus::tomlplusplus)
target_compile_definitions(edgewise_common PRIVATE EDGEWISE_VERSION="${PROJECT_VERSION}")

configure_file(features.h.in ${PROJECT_BINARY_DIR}/generated/common/features.h)
