"""Running the Windows build under Wine."""

import contextlib
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, Tool

WINE = ROOT / "tools/wine.sh"
FOREIGN = BUILD / "foreign"
PROGRAM = BUILD / "windows/bin/inferlap.exe"
WINDOWS_TESTS = BUILD / "cross/windows/inferlap/tests"
SYSTEM32 = BUILD / "wine/drive_c/windows/system32"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@contextlib.contextmanager
def running_wine():
    """Wine's own processes would otherwise start with each program, and hold its pipes open."""
    server = ["/usr/lib/wine/wineserver64"]
    env = {"WINEPREFIX": str(BUILD / "wine")}
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run([*server, "--kill"], env=env, **quiet)
    subprocess.run([*server, "--wait"], env=env, **quiet)
    subprocess.run([*server, "--persistent"], env=env, check=True, **quiet)
    try:
        subprocess.run([WINE, "wineboot"], check=True, **quiet)
        yield
    finally:
        subprocess.run([*server, "--kill"], env=env, **quiet)


class WindowsTool(Tool):
    def __init__(self, folder):
        super().__init__(PROGRAM.parent, folder)
        self.env |= {
            "VIRTUAL_ENV": windows_path(FOREIGN / "venv"),
            "XDG_CACHE_HOME": windows_path(BUILD / "cache"),
            "ZIG_GLOBAL_CACHE_DIR": windows_path(BUILD / "cache/zig-windows"),
            "HF_HOME": windows_path(self.env["HF_HOME"]),
        }
        [self.scratch] = (BUILD / "wine/drive_c/users").glob("*/Temp")

    def scratch_folders(self):
        return [*self.scratch.glob("inferlap-*")]

    def command(self):
        return [WINE, PROGRAM]

    def __call__(self, *arguments, **options):
        return self.raw(*arguments, "--json", windows_path(self.saved), **options)

    def puppet(self, name="puppet", flags=(), **params):
        """A variant of tests/doubles/windows_puppet.c."""
        words = [windows_path(WINDOWS_TESTS / "windows_puppet.so"), "--name", name, *flags]
        for key, value in ({"call_us": 500, "name": name} | params).items():
            words += ["--param", f"{key}={value}"]
        return " ".join(words)


def processes_mentioning(text):
    """Each of Wine's processes is one of Linux's, with the same command line."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if text.encode() in path.read_bytes():
                found.append(int(path.parent.name))
    return found
