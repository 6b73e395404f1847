#!/bin/sh
# Runs a Windows program, in a Wine prefix under build/ that is made on first use.
root=$(cd "$(dirname "$0")/.." && pwd)
# With no .NET and no browser to install, and no debugger to wait for after a crash.
export WINEPREFIX="$root/build/wine" WINEDEBUG="${WINEDEBUG:--all}" LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d"
# Debian's Wine would look there for its server.
unset TMPDIR
# Debian's `wine` only adds a complaint about 32-bit programs.
exec /usr/lib/wine/wine64 "$@"
