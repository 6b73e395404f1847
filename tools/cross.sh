#!/bin/sh
# Puts another system's libraries under build/cross/SYSTEM, for tools/setup.sh, which installs the
# compilers. They are conda-forge's or Debian's builds, or else built here from Debian's sources.
set -eu
cd "$(dirname "$0")/.."
system=${1:?usage: tools/cross.sh windows|macos|arm}
root=$PWD
cross=$root/build/cross/$system
version=$(cat "$0" "cmake/toolchains/$system.cmake" | cksum)
[ "$(cat "$cross/installed" 2>/dev/null)" != "$version" ] || exit 0
echo "Installing libraries for $system into build/cross/$system"
rm -rf "$cross"
mkdir -p "$cross/apt/lists/partial" "$cross/apt/archives/partial" "$cross/sources"

# This machine's own lists and packages are left as they are.
private_apt() {
    apt-get -qq -o Dir::State="$cross/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$cross/apt" \
        -o Dir::Etc::SourceList="$cross/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Debug::NoLocking=true -o Acquire::Languages=none "$@"
}

# read_debian_lists deb|deb-src
read_debian_lists() {
    apt-get indextargets --format "$1 \$(REPO_URI) \$(RELEASE) main" 'Origin: Debian' |
        sort -u >"$cross/apt/sources.list"
    private_apt update
}

# conda_libraries PLATFORM SPEC...
conda_libraries() {
    platform=$1
    shift
    build/venv/bin/python tools/conda_env.py --platform "$platform" "$cross/conda" "$@"
}

# from_source PACKAGE OPTION...
from_source() {
    package=$1
    shift
    (cd "$cross/sources" && private_apt source --download-only "$package" &&
        mkdir "$package" && tar -xf "$package"_*.orig.tar.?z -C "$package" --strip-components 1)
    cmake -S "$cross/sources/$package" -B "$cross/sources/$package-build" -G Ninja \
        --toolchain "$root/cmake/toolchains/$system.cmake" --install-prefix "$cross/built" \
        -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF -DBUILD_SHARED_LIBS=ON "$@"
    cmake --build "$cross/sources/$package-build" --target install || return
    # For tools/licences.py.
    record=$cross/built/packages/$(basename "$cross/sources/$package"_*.dsc .dsc)
    mkdir -p "$record"
    find "$cross/sources/$package" -maxdepth 1 \( -name LICENSE -o -name COPYING \) -exec cp {} "$record" \;
    cp "$cross/sources/$package-build/install_manifest.txt" "$record"
}

# Those that conda-forge lacks. This libsndfile reads neither FLAC, Ogg nor MP3.
build_the_rest() {
    read_debian_lists deb-src
    # As shared libraries, two of them need a list of exports, which Zig cannot take.
    listed=-DBUILD_SHARED_LIBS=$([ "$system" = macos ] && echo OFF || echo ON)
    {
        from_source jansson -DJANSSON_BUILD_SHARED_LIBS=ON -DJANSSON_BUILD_DOCS=OFF \
            -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON &&
            from_source libzip -DBUILD_TOOLS=OFF -DBUILD_REGRESS=OFF -DBUILD_EXAMPLES=OFF \
                -DBUILD_DOC=OFF -DENABLE_BZIP2=OFF -DENABLE_LZMA=OFF -DENABLE_OPENSSL=OFF \
                -DENABLE_GNUTLS=OFF -DENABLE_MBEDTLS=OFF -DENABLE_COMMONCRYPTO=OFF \
                -DENABLE_WINDOWS_CRYPTO=OFF &&
            from_source libsndfile "$listed" -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF \
                -DENABLE_EXTERNAL_LIBS=OFF -DENABLE_MPEG=OFF -DENABLE_CPACK=OFF &&
            from_source libsamplerate "$listed" -DLIBSAMPLERATE_EXAMPLES=OFF &&
            from_source cmocka -DWITH_EXAMPLES=OFF -DPICKY_DEVELOPER=OFF
    } >"$cross/build.log" 2>&1 || {
        tail -n 40 "$cross/build.log" >&2
        exit 1
    }
}

libraries="yaml zlib expat libpng libjpeg-turbo libcurl libiconv openssl=3"
# shellcheck disable=SC2086
case $system in
windows)
    mkdir "$cross/crt"
    ln -s "$(x86_64-w64-mingw32-gcc-posix -print-file-name=libucrt.a)" "$cross/crt/libmsvcrt.a"
    conda_libraries win-64 $libraries
    build_the_rest
    ;;
macos)
    mkdir "$cross/bin"
    for tool in "cc -target aarch64-macos.12.0 -fno-sanitize=undefined" ar ranlib; do
        printf '#!/bin/sh\nZIG_GLOBAL_CACHE_DIR="%s" exec "%s" %s "$@"\n' \
            "$root/build/cache/zig" "$root/build/conda/zig/bin/zig" "$tool" >"$cross/bin/${tool%% *}"
    done
    chmod +x "$cross"/bin/*
    conda_libraries osx-arm64 $libraries
    build_the_rest
    ;;
arm)
    read_debian_lists deb
    private_apt install --download-only --yes --no-install-recommends libc6-dev libstdc++6 \
        libjansson-dev libyaml-dev libssl-dev libzip-dev libpng-dev libjpeg-dev libsndfile1-dev \
        libsamplerate0-dev libexpat1-dev libcurl4-openssl-dev libcmocka-dev
    for package in "$cross"/apt/archives/*.deb; do dpkg-deb -x "$package" "$cross/root"; done
    # A link from the root would lead to this machine's own files.
    find "$cross/root" -lname '/*' | while read -r link; do
        ln -sfn "$cross/root$(readlink "$link")" "$link"
    done
    ;;
esac
rm -rf "$cross/apt" "$cross/sources"
echo "$version" >"$cross/installed"
