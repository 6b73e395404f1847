"""Copies the licences of the libraries that a tree or a wheel carries, and lists those libraries.

The package manager that installed each library says where its licence is. One that is missing
stops a build for other people, and is only noted in a build that someone makes for themselves.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PREFACE = """\
inferlap comes with these libraries, as their packages built them, but for where they look for
each other. The folder of each package's name has its licence, and the package's distributor has
its source. All are shared libraries, so you may put a build of your own in the place of any, as
the LGPL provides for libsndfile and some of its codecs.

"""


class Package(NamedTuple):
    name: str
    version: str
    licences: list[Path]


def ask(*command: str | Path) -> list[str]:
    if not shutil.which(command[0]):
        return []
    done = subprocess.run(command, capture_output=True, text=True)
    return [] if done.returncode else done.stdout.splitlines()


def licences_among(paths: list[Path]) -> list[Path]:
    words = ("licen", "copying", "copyright")
    return [p for p in paths if p.is_file() and any(w in p.as_posix().lower() for w in words)]


def from_conda(library: Path) -> Package | None:
    for prefix in library.parents:
        for path in prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_text())
            if library.relative_to(prefix).as_posix() in record["files"]:
                info = Path(record["link"]["source"]) / "info/licenses"
                return Package(
                    record["name"], record["version"], licences_among([*info.rglob("*")])
                )
    return None


def from_homebrew(library: Path) -> Package | None:
    keg = next((p for p in library.parents if p.parent.parent.name == "Cellar"), None)
    return Package(keg.parent.name, keg.name, licences_among([*keg.iterdir()])) if keg else None


def from_msys2(library: Path) -> Package | None:
    root = library.parent.parent.parent
    for files in root.glob("var/lib/pacman/local/*/files"):
        names = files.read_text(encoding="utf-8").splitlines()
        if library.relative_to(root).as_posix() in names:
            name, version, release = files.parent.name.rsplit("-", 2)
            # Some packages only name their licence, in this description.
            texts = licences_among([root / name for name in names]) or [files.with_name("desc")]
            return Package(name, f"{version}-{release}", texts)
    return None


def from_cross_build(library: Path) -> Package | None:
    """tools/cross.sh leaves a folder for each, with the list of what it installed."""
    for manifest in library.parent.parent.glob("packages/*/install_manifest.txt"):
        if library.name in manifest.read_text():
            name, _, version = manifest.parent.name.partition("_")
            return Package(name, version, licences_among([*manifest.parent.iterdir()]))
    return None


def from_debian(library: Path) -> Package | None:
    for line in ask("dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"):
        package = line.partition(": ")[0]
        name = package.partition(":")[0]
        [version] = ask("dpkg-query", "--show", "--showformat=${Version}", package)
        notice = Path("/usr/share/doc", name, "copyright")
        if not notice.is_file():
            return None
        # A notice only points to the text of a common licence.
        common = Path("/usr/share/common-licenses").iterdir()
        texts = [path for path in common if str(path) in notice.read_text(errors="replace")]
        return Package(name, version, [notice, *texts])
    return None


def from_rpm(library: Path) -> Package | None:
    for line in ask("rpm", "--query", "--file", library, "--queryformat=%{NAME} %{EVR}\n"):
        name, version = line.split()
        files = [Path(path) for path in ask("rpm", "--query", "--list", name)]
        return Package(name, version, licences_among(files))
    return None


def find_package(library: Path) -> Package | None:
    for find in (from_cross_build, from_conda, from_homebrew, from_msys2, from_debian, from_rpm):
        package = find(library.resolve())
        if package and package.licences:
            return package
    if os.environ.get("CIBUILDWHEEL"):
        sys.exit(f"error: found no licence for {library}, so it may not be passed on")
    return None


def main(folder: Path, libraries: list[Path]) -> None:
    lines = []
    folder.mkdir(parents=True, exist_ok=True)
    for library in sorted(libraries, key=lambda path: path.name):
        package = find_package(library)
        if not package:
            lines.append(f"{library.name}: its licence was not found, so do not pass this on\n")
            continue
        (folder / package.name).mkdir(exist_ok=True)
        for licence in package.licences:
            shutil.copyfile(licence, folder / package.name / licence.name)
        lines.append(f"{library.name}: {package.name} {package.version}\n")
    (folder / "README").write_text(PREFACE + "".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
