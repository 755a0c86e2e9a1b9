# For rattler-build; scripts/conda-package runs it. The package has no CUDA path.
package:
  name: edgewise
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    env:
      CMAKE_GENERATOR: Ninja
      # Every library is shared here, so that its updates reach the package. The linker is conda's.
      SKBUILD_CMAKE_DEFINE: "EDGEWISE_CHECK_PACKAGES=OFF;EDGEWISE_CUDA=OFF;HAVE_MOLD=OFF;\
        EDGEWISE_STATIC_GRPC=OFF;STATIC_ARCHIVE=archive"
    content: $PYTHON -m pip install --no-build-isolation --no-deps --verbose .
  python:
    entry_points:
      - edgewise = edgewise._program:main

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
    - pkg-config
  host:
    - python
    - nanobind >=2.4
    - pip
    - scikit-build-core >=0.11
    # Not for the build: they hold its libraries to versions that they can be installed beside.
    - protobuf
    - pyarrow

    - bzip2
    - cccl
    - cli11
    - expat
    - fast_float
    - libabseil
    - libarchive
    - libarrow
    - libboost-headers
    - libgrpc
    - libhwy
    - libiconv
    - liblzma-devel
    - libparquet
    - libprotobuf
    - libsqlite
    - libutf8proc
    - nlohmann_json
    - openssl
    - spdlog >=1.15 # It brings the fmt that it was built with.
    - tbb-devel
    - tomlplusplus
    - ucx
    - zlib
    - zstd
  run:
    - python
    - numpy >=1.24
    - pandas >=2.0
    - protobuf >=4.21
    - pyarrow >=18
    - tqdm >=4.64

tests:
  - python:
      imports: [edgewise]
      pip_check: true
  - script: python packaging/try_installed.py examples/harbour.csv
    files:
      source: [examples/harbour.csv, packaging/try_installed.py]

about:
  summary: "Graph analytics on a cluster: above all, exact edge betweenness"
  license: Apache-2.0
  license_file: LICENSE
