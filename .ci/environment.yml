# Clang and the current libraries, for a Linux that lacks what benched builds with:
#   micromamba create -y -f .ci/environment.yml && micromamba activate benched
#   cmake --preset conda && cmake --build --preset conda
name: benched
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang>=21
  - clangxx>=21
  - sysroot_linux-64=2.34
  - cmake>=3.24
  - ninja
  - pkg-config
  - nodejs>=20
  - cli11>=2.7
  - cpp-httplib
  - elfutils
  - fmt>=12
  - libarchive
  - libboost-devel
  - libdeflate
  - libgit2>=1.9
  - liblzma-devel # for libdw.pc
  - libutf8proc
  - nlohmann_json>=3.11
  - openssl
  - pugixml
  - simdjson
  - spdlog>=1.16 # older builds bundle a fmt that clashes with this one
  - tomlplusplus
  - zlib
  # For the tests.
  - benchmark=1.9.5
  - catch2>=3
  - jsonschema
