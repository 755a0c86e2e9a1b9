# What scripts/wheel builds with. The wheel takes along the libraries that it needs.
channels: [conda-forge]
dependencies:
  - binutils
  - ccache
  - cmake
  - gxx_linux-64 =14
  - ninja
  - patchelf
  - pip >=25.1
  - pkg-config

  - bzip2
  - cccl
  - cli11
  - expat
  - fast_float
  - libarchive
  - libboost-headers
  - libgrpc
  - libhwy
  - liblzma-devel
  - libparquet
  - libsqlite
  - libutf8proc
  - nlohmann_json
  - openssl
  - spdlog
  - tbb-devel
  - tomlplusplus
  - ucx
  - zlib
  - zstd
