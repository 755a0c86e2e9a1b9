edgewise_library(common
  SOURCES
    allocations.cc atomic_file.cc bytes.cc columns.cc cores.cc digest.cc errors.cc log.cc
    machine.cc shared_array.cc small_file.cc text.cc toml_file.cc version.cc
  PUBLIC spdlog::spdlog Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE absl::strings OpenSSL::Crypto tomlplusplus::tomlplusplus)
target_compile_definitions(edgewise_common PRIVATE EDGEWISE_VERSION="${PROJECT_VERSION}")
configure_file(features.h.in ${PROJECT_BINARY_DIR}/generated/common/features.h)

# See allocations.h.
target_link_options(edgewise_common INTERFACE
  LINKER:--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t,--wrap=_ZdlPvm,--wrap=_ZdlPvmSt11align_val_t)
