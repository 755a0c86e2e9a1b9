# Everything here is in Debian 12; scripts/setup installs it.

# CMake would name one missing library at a time, and not by its package. pip shows its output only
# when a build fails, so there this is an error.
option(EDGEWISE_CHECK_PACKAGES "Ask dpkg, where there is one, for what the build needs" ON)
if(EDGEWISE_CHECK_PACKAGES)
  execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/setup --missing
    OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(severity WARNING)
  if(SKBUILD)
    set(severity FATAL_ERROR)
  endif()
  if(missing)
    message(${severity} "edgewise needs system packages that are missing. Install them with:\n"
      "  sudo apt-get install ${missing}\n"
      "If you have these libraries from elsewhere, set CMAKE_ARGS=-DEDGEWISE_CHECK_PACKAGES=OFF.")
  endif()
endif()

find_package(Threads REQUIRED)
# Before gRPC, which would insist on a config. Debian's has none, and later versions need theirs.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/beast.hpp REQUIRED) # Only headers, which may lack a config.
find_package(CLI11 CONFIG REQUIRED)
find_package(EXPAT REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ucx CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# The shared libarchive brings libxml2 and 33 MB of ICU along, for formats that we do not read. So
# programs take the static one, which a shared library cannot.
find_package(LibArchive REQUIRED)
find_library(STATIC_ARCHIVE NAMES libarchive.a archive REQUIRED)
find_package(BZip2 REQUIRED)
pkg_check_modules(ArchiveCodecs REQUIRED IMPORTED_TARGET liblzma libzstd)
pkg_check_modules(Nettle QUIET IMPORTED_TARGET nettle) # Debian's takes its ciphers from there.
add_library(edgewise::archive INTERFACE IMPORTED)
target_include_directories(edgewise::archive INTERFACE ${LibArchive_INCLUDE_DIRS})
target_link_libraries(edgewise::archive INTERFACE
  $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${STATIC_ARCHIVE},LibArchive::LibArchive>
  BZip2::BZip2 Iconv::Iconv OpenSSL::Crypto PkgConfig::ArchiveCodecs ZLIB::ZLIB
  $<TARGET_NAME_IF_EXISTS:PkgConfig::Nettle>)

# gRPC is fifty shared libraries, and loading them takes a quarter of a small run. mold takes each
# symbol from the first file that has it, so these archives need only stand before them.
set(STATIC_GRPC "")
if(EDGEWISE_STATIC_GRPC AND HAVE_MOLD)
  get_target_property(grpc gRPC::grpc LOCATION)
  cmake_path(GET grpc PARENT_PATH folder)
  set(names grpc++_reflection grpc++ grpc gpr upb address_sorting protobuf absl_base)
  list(TRANSFORM names REPLACE ".+" "${folder}/lib\\0.a" OUTPUT_VARIABLE wanted)
  file(GLOB found ${wanted})
  list(REMOVE_ITEM wanted ${found})
  if(NOT wanted) # With only some, the program would have two copies of the others.
    file(GLOB STATIC_GRPC ${found} ${folder}/libabsl_*.a)
  endif()
endif()

# Thrust is only headers. Those of the CUDA Toolkit go first, so that one program has one version.
if(WITH_CUDA)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE THRUST_FOLDERS)
  list(APPEND THRUST_FOLDERS ${CUDAToolkit_INCLUDE_DIRS})
else()
  find_path(THRUST_INCLUDE_DIR thrust/version.h PATH_SUFFIXES cccl REQUIRED)
  set(THRUST_FOLDERS ${THRUST_INCLUDE_DIR})
endif()
list(REMOVE_ITEM THRUST_FOLDERS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
