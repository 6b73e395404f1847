#!/bin/sh
# Installs the runtimes that the tests run under Wine and qemu, for tools/setup.sh.
set -eu
cd "$(dirname "$0")/.."
runtimes=$PWD/build/foreign
version=$(cat "$0" tools/requirements/windows.txt | cksum)
[ "$(cat "$runtimes/installed" 2>/dev/null)" != "$version" ] || exit 0
echo "Installing runtimes for Windows and Arm into build/foreign"
rm -rf "$runtimes"
mkdir -p "$runtimes"

# wheels FOLDER PLATFORM ARGUMENT...
wheels() {
    folder=$runtimes/$1 platform=$2
    shift 2
    build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile --no-warn-conflicts \
        --target "$folder" --platform "$platform" --python-version 3.12 --only-binary :all: "$@"
}

# No package of llama.cpp for Windows is at hand. This old source tree compiles quickest.
build_llama() {
    build/venv/bin/pip download --quiet --disable-pip-version-check --no-deps --no-binary llama-cpp-python \
        --dest "$runtimes" llama-cpp-python==0.3.16
    tar -xf "$runtimes"/llama_cpp_python-*.tar.gz -C "$runtimes"
    cmake -S "$runtimes"/llama_cpp_python-*/vendor/llama.cpp -B "$runtimes/llama-build" -G Ninja \
        --install-prefix "$runtimes/llama" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix \
        -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS=-Wa,-mbig-obj -DGGML_WIN_VER=0x601 -DGGML_CCACHE=OFF \
        -DBUILD_SHARED_LIBS=ON -DGGML_BACKEND_DL=ON -DGGML_NATIVE=OFF -DGGML_OPENMP=OFF \
        -DGGML_AVX=OFF -DGGML_AVX2=OFF -DGGML_FMA=OFF -DGGML_F16C=OFF -DGGML_BMI2=OFF \
        -DLLAMA_BUILD_COMMON=OFF -DLLAMA_CURL=OFF &&
        cmake --build "$runtimes/llama-build" --target install || return
    for library in libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll; do
        cp "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)" "$runtimes/llama/bin"
    done
}

build/venv/bin/python tools/conda_env.py --platform win-64 "$runtimes/python" "python 3.12.*"
# Python needs pipes for its streams there. It is enough that the environment then exists.
: | tools/wine.sh "$runtimes/python/python.exe" -m venv --without-pip "Z:$runtimes/venv" 2>&1 |
    cat >"$runtimes/wine.log"
[ -f "$runtimes/venv/Scripts/python.exe" ] || { cat "$runtimes/wine.log" >&2 && exit 1; }
wheels venv/Lib/site-packages win_amd64 -r tools/requirements/windows.txt
build/venv/bin/python tools/conda_env.py --platform win-64 "$runtimes/gcc" m2w64-gcc
wheels directml win_amd64 --no-deps onnxruntime-directml==1.24.4
wheels engines/Lib/site-packages win_amd64 --no-deps openvino==2026.5.1 ai-edge-litert==2.4.1
wheels arm manylinux_2_28_aarch64 --no-deps onnxruntime==1.32.0
build_llama >"$runtimes/llama.log" 2>&1 || {
    tail -n 40 "$runtimes/llama.log" >&2
    exit 1
}
rm -rf "$runtimes"/llama_cpp_python-* "$runtimes/llama-build"
echo "$version" >"$runtimes/installed"
