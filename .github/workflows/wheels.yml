# Builds a wheel for each system, and runs tests/portable against it. pyproject.toml has the rest.
name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [pyproject.toml, CMakeLists.txt, "cmake/**", "src/core/platform/**", .github/workflows/wheels.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    name: ${{ matrix.platform }} ${{ matrix.arch }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux, arch: x86_64, runner: ubuntu-24.04 }
          - { platform: linux, arch: aarch64, runner: ubuntu-24.04-arm }
          # Homebrew's libraries need the version of macOS that they were installed on.
          - { platform: macos, arch: arm64, runner: macos-15 }
          - { platform: windows, arch: AMD64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v5

      - id: msys2
        if: matrix.platform == 'windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: >-
            gcc:p jansson:p libyaml:p openssl:p libzip:p expat:p libpng:p libjpeg-turbo:p
            libsndfile:p libsamplerate:p curl-winssl:p libiconv:p

      # Only the build sees MSYS2, so the test shows whether the wheel has every DLL.
      - name: Name the compiler
        if: matrix.platform == 'windows'
        shell: bash
        env:
          MSYS2: ${{ steps.msys2.outputs.msys2-location }}
        run: |
          echo "MINGW=${MSYS2//\\//}/ucrt64" >> "$GITHUB_ENV"
          printf '%s\\ucrt64\\bin\n' "$MSYS2" >> "$GITHUB_PATH"

      - uses: pypa/cibuildwheel@v4.4.0
        env:
          CIBW_ARCHS: ${{ matrix.arch }}

      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.platform }}-${{ matrix.arch }}
          path: wheelhouse/*.whl
          if-no-files-found: error
