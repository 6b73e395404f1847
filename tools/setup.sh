#!/bin/sh
# Installs what `make demo` or `make test` needs: Debian packages where they are missing, and
# Python and conda packages under build/. Does nothing when all is there.
set -eu
cd "$(dirname "$0")/.."
purpose=${1:?usage: tools/setup.sh demo|test}

packages="gcc libc6-dev cmake libjansson-dev libssl-dev python3 python3-venv ca-certificates"
[ "$purpose" = demo ] || packages="$packages libcmocka-dev"

install_system_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. If the build fails, install the likes of: $packages"
        return
    fi
    missing=
    for package in $packages; do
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

install_python_packages() {
    stamp=build/venv/$purpose.installed
    wanted=$(cat tools/requirements/*.txt)
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    echo "Installing Python packages into build/venv"
    [ -x build/venv/bin/pip ] || python3 -m venv build/venv
    build/venv/bin/pip install --quiet --disable-pip-version-check \
        -r "tools/requirements/$purpose.txt"
    echo "$wanted" >"$stamp"
}

install_system_packages
install_python_packages
if [ "$purpose" != demo ]; then
    for version in 1.24.2 1.16.3; do
        build/venv/bin/python tools/conda_env.py "build/conda/onnxruntime-$version" \
            "onnxruntime-cpp $version *cpu*"
    done
fi
