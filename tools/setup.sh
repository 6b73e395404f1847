#!/bin/sh
# Installs what a target of the Makefile needs: Debian's or Homebrew's packages where they are
# missing, and Python and conda packages under build/. Does nothing when all is there.
set -eu
cd "$(dirname "$0")/.."
purpose=${1:?usage: tools/setup.sh demo|test|windows|macos|arm|full|gpu|fuzz|bench}

debian_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. If a step fails, install the likes of: $*"
        return
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    as_root=
    if [ "$(id -u)" != 0 ]; then
        as_root=sudo
        command -v sudo >/dev/null || {
            echo "error: as root, run: apt-get install$missing" >&2
            exit 1
        }
    fi
    echo "Installing$missing"
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

homebrew_packages() {
    command -v brew >/dev/null || {
        echo "error: install Homebrew, which then installs: $*" >&2
        exit 1
    }
    missing=
    for package in "$@"; do
        brew list --versions "$package" >/dev/null || missing="$missing $package"
    done
    # shellcheck disable=SC2086
    [ -z "$missing" ] || brew install $missing
}

# python_packages ENVIRONMENT REQUIREMENTS [INTERPRETER]
python_packages() {
    stamp=build/$1/$2.installed
    wanted=$(cat "tools/requirements/$2.txt")
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    echo "Installing Python packages into build/$1"
    [ -x "build/$1/bin/pip" ] || "${3:-$python}" -m venv "build/$1"
    "build/$1/bin/pip" install --quiet --disable-pip-version-check -r "tools/requirements/$2.txt"
    echo "$wanted" >"$stamp"
}

# conda_packages PREFIX SPEC...
conda_packages() {
    prefix=build/conda/$1
    shift
    build/venv/bin/python tools/conda_env.py "$prefix" "$@"
}

python=python3
if [ "$(uname)" = Darwin ]; then
    # macOS has its own libcurl, libiconv and Expat.
    homebrew_packages cmake python@3.12 jansson libyaml openssl@3 libzip libpng jpeg-turbo libsndfile \
        libsamplerate
    python=$(brew --prefix python@3.12)/bin/python3.12
    case $purpose in
    demo) python_packages venv demo ;;
    test) homebrew_packages cmocka && python_packages venv test ;;
    *) echo "error: that target needs Linux. On macOS there are 'make demo' and 'make test'." >&2 && exit 1 ;;
    esac
    exit
fi

debian_packages gcc libc6-dev cmake python3 python3-venv ca-certificates \
    libjansson-dev libyaml-dev libssl-dev libzip-dev libpng-dev libjpeg-dev \
    libsndfile1-dev libsamplerate0-dev libexpat1-dev libcurl4-openssl-dev
if [ "$purpose" = demo ]; then
    python_packages venv demo
    exit
fi

debian_packages libcmocka-dev libvulkan1 mesa-vulkan-drivers strace locales
python_packages venv test

# cross_compiler windows|macos|arm
cross_compiler() {
    debian_packages ninja-build xz-utils
    case $1 in
    windows) debian_packages gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix ;;
    macos) conda_packages zig "zig 0.13.*" ;;
    arm) debian_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross ;;
    esac
}
case $purpose in windows | macos | arm)
    cross_compiler "$purpose"
    tools/cross.sh "$purpose"
    exit
    ;;
esac
if [ "$purpose" = gpu ]; then
    debian_packages g++
    command -v nvcc >/dev/null || conda_packages nvcc "cuda-nvcc 12.9.*" "cuda-cudart-static 12.9.*"
    exit
fi
conda_packages onnxruntime-1.24.2 "onnxruntime-cpp 1.24.2.* *cpu*"
conda_packages onnxruntime-1.16.3 "onnxruntime-cpp 1.16.3.* *cpu*"
conda_packages llama-9222 "llama.cpp 9222.* cpu_*"
conda_packages llama-7423 "llama.cpp 7423.* cpu_*"
conda_packages python-3.9 "python 3.9.*"
[ "$purpose" != fuzz ] || debian_packages clang libclang-rt-dev
[ "$purpose" != test ] && [ "$purpose" != fuzz ] || exit 0

debian_packages chromium fonts-dejavu-core slurm-wlm munge procps zsh fish groff-base binutils g++
debian_packages slurmdbd mariadb-server-core mariadb-client-core
# Debian 12's software Vulkan lacks a feature that WebGPU needs.
conda_packages lavapipe "mesa-lavapipe >=26"
conda_packages cuda-13 "cuda-nvml-dev 13.2.*" "cuda-cupti-dev 13.2.*" "cuda-cudart-dev 13.2.*" "cuda-crt-dev_linux-64 13.2.*"
conda_packages python-3.12 "python 3.12.*"
python_packages venv full
if [ "$purpose" = full ]; then
    for system in windows macos arm; do cross_compiler $system; done
    debian_packages wine64 qemu-user
    conda_packages powershell "powershell 7.*"
    conda_packages actionlint "actionlint 1.*"
    # Beside the steps below, which keep only one core busy.
    { tools/cross.sh windows && tools/cross.sh macos && tools/cross.sh arm && tools/setup_foreign.sh; } &
    other_systems=$!
fi
python_packages venv-ttnn ttnn build/conda/python-3.12/bin/python3
python_packages venv-openvino openvino
python_packages venv-openvino-old openvino-old
python_packages venv-engines engines
python_packages venv-engines-old engines-old
python_packages venv-triton triton
python_packages venv-export export
{
    build/venv-export/bin/python tools/export_models.py build/models &&
        build/venv-export/bin/python tools/export_for_engines.py build/models &&
        build/venv/bin/python tools/convert_smollm.py build/models \
            build/conda/llama-9222/bin/llama-quantize
} >build/export.log 2>&1 || {
    cat build/export.log >&2
    exit 1
}
if [ "$purpose" = full ]; then
    wait "$other_systems"
    exit
fi

debian_packages wrk
python_packages venv bench
# Debian's nginx would start serving as it is installed.
conda_packages nginx "nginx >=1.22"
# perf_analyzer needs a newer C library than Debian 12's.
conda_packages glibc "sysroot_linux-64 2.39.*" "libstdcxx >=14"
[ -d build/perf-analyzer ] || build/venv/bin/pip install --quiet --disable-pip-version-check \
    --target build/perf-analyzer --no-deps --only-binary :all: --platform manylinux_2_38_x86_64 \
    perf-analyzer==2.60.0
# Only its analysis is used, which needs none of its clients for databases.
[ -d build/otava ] || build/venv/bin/pip install --quiet --disable-pip-version-check \
    --target build/otava --no-deps apache-otava==0.8.0
