#!/bin/sh
# Checks format, types and the order of the folders, and lints the Python.
#   --fix      only rewrites the format
#   --changed  adds clang-tidy; of the C files, only those that differ from $BASE, or else from HEAD
#   --tidy     only clang-tidy, with its static analyzer, which follows every path and takes minutes
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/build/venv/bin:$PATH
mode=${1:-}
c_files=$(find bench engines examples experiments include src tests tools -name '*.[ch]' -o -name '*.cu' |
    grep -v '/released/' | sort)
if [ "$mode" = --changed ]; then
    # A header is checked through the source file of its name.
    changed=$({ git diff --name-only "${BASE:-HEAD}"; git ls-files --others --exclude-standard; } |
        sed 'p; s/\.h$/.c/')
    c_files=$(echo "$c_files" | grep -Fx "${changed:-none}" || true)
fi

if [ "$mode" = --fix ]; then
    echo "$c_files" | xargs clang-format -i
    ruff check --quiet --fix-only
    ruff format --quiet
    exit
fi

checks=
if [ "$mode" != --tidy ]; then
    checks='-clang-analyzer-*'
    echo "clang-format, ruff, mypy, layers"
    echo "$c_files" | xargs -r clang-format --dry-run --Werror
    ruff format --quiet --check
    ruff check --quiet
    mypy --no-error-summary
    python tools/check_layers.py
fi

[ -n "$mode" ] || exit 0
echo "clang-tidy"
tidy() { xargs -r -P "$(getconf _NPROCESSORS_ONLN)" -n 4 clang-tidy --quiet --checks="$checks" "$@"; }
# The build does not compile the adapters that ship as source.
echo "$c_files" | grep -e '-source/.*\.c$' | xargs -r -I FILE clang-tidy --quiet --checks="$checks" FILE -- \
    -std=gnu11 -D_GNU_SOURCE -DHEADER_HAS_flash_attn_type -Iinclude -Iengines/ggml/common-source \
    -Iengines/kit/common-source -Isrc/core/platform/posix/native -Isrc/core/platform/linux/native \
    -isystem build/conda/llama-9222/include
# Another system's files need its headers, which `make windows` and `make macos` install.
if [ "$mode" = --tidy ]; then
    echo "$c_files" | grep 'windows.*\.c$' | tidy -p build/cross/windows/inferlap \
        --extra-arg=--target=x86_64-w64-mingw32 --extra-arg=-Wno-error
    apple=$PWD/build/conda/zig/lib/zig/libc/include
    echo "$c_files" | grep '/macos/.*\.c$' | tidy -p build/cross/macos/inferlap \
        --extra-arg=--target=arm64-apple-macos12 --extra-arg=-isystem"$apple/any-macos-any"
fi
echo "$c_files" | grep '\.c$' | grep -v -e windows -e /macos/ -e '-source/' | tidy -p build \
    --extra-arg=-isystem"$PWD/build/conda/onnxruntime-1.24.2/include" \
    --extra-arg=-isystem"$PWD/build/conda/python-3.9/include/python3.9" \
    --extra-arg=-isystem"$(echo "$PWD"/build/conda/cuda-13/targets/*/include)" \
    --extra-arg=-I"$PWD/src/core/platform/posix/native" --extra-arg=-I"$PWD/src/core/platform/linux/native" \
    --extra-arg=-I"$PWD/src" --extra-arg=-Wno-error --extra-arg=-I"$PWD/engines" --extra-arg=-I"$PWD/include"
