#!/bin/sh
# Checks format, lint, types and the order of the folders. With --fix, only rewrites the format.
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/build/venv/bin:$PATH
c_files=$(find adapters bench examples include src tests -name '*.[ch]' | sort)

# shellcheck disable=SC2086
if [ "${1:-}" = --fix ]; then
    clang-format -i $c_files
    ruff check --quiet --fix-only
    ruff format --quiet
    exit
fi

echo "clang-format, ruff, mypy, layers"
# shellcheck disable=SC2086
clang-format --dry-run --Werror $c_files
ruff format --quiet --check
ruff check --quiet
mypy --no-error-summary
python tools/check_layers.py

echo "clang-tidy"
# shellcheck disable=SC2046
clang-tidy --quiet $(echo "$c_files" | grep -E '^adapters/(llama|ggml).*\.c$') -- -std=gnu11 -D_GNU_SOURCE \
    -DHEADER_HAS_flash_attn_type -Iinclude -Iadapters/ggml-common -isystem build/conda/llama-9222/include
# macos.c needs Apple's headers.
echo "$c_files" | grep '\.c$' | grep -v -e '/macos\.c$' -e '^adapters/llama' -e '^adapters/ggml' |
    xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 8 clang-tidy --quiet -p build \
        --extra-arg=-isystem"$PWD/build/conda/onnxruntime-1.24.2/include" \
        --extra-arg=-isystem"$PWD/build/conda/python-3.9/include/python3.9" \
        --extra-arg=-I"$PWD/adapters"
