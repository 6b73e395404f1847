"""Fails on an #include that breaks the rules under "Folders" in docs/architecture.md."""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

THE_LIST_OF_ENGINES = "src/catalog/catalog.c"
MOST_FILES_NAMING_AN_ENGINE = 3
PLATFORM = "core/platform"
# Users compile this header, and Windows has its own word for an export.
MAY_ASK_FOR_SYSTEM = "include/inferlap/adapter.h"


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.glob("*.[ch]")):
        for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', path.read_text(), re.MULTILINE):
            yield path, name


def folders(root: Path, pattern: str) -> list[str]:
    """Those that have C files, as an #include names them."""
    found = {path.parent.relative_to(root) for path in root.glob(f"{pattern}/*.[ch]")}
    return sorted(folder.as_posix().removeprefix("src/") for folder in found)


def against_the_order(root: Path) -> Iterator[str]:
    page = (root / "docs/architecture.md").read_text().partition("## Folders")[2].split("\n## ")[0]
    order = re.findall(r"^\| `([\w/]+)` \|", page, re.MULTILINE)
    systems = folders(root, f"src/{PLATFORM}/*/**")
    shared = [name for name in folders(root, "src/**") if name not in systems]
    engines = folders(root, "engines/*")
    for name in sorted(set(shared).symmetric_difference(order)):
        yield f"'{name}' should be both a folder of src/ and a row in docs/architecture.md"
    below = order[: order.index("suite")]
    allowed = {f"src/{name}": order[: rank + 1] for rank, name in enumerate(order)}
    for name in systems:
        shares = [f"{PLATFORM}/posix"] if name.endswith(("/linux", "/macos")) else []
        is_native = name.endswith("/native")
        allowed[f"src/{name}"] = [] if is_native else [*allowed[f"src/{PLATFORM}"], name, *shares]
    allowed |= dict.fromkeys(engines, below + engines)
    allowed |= {name: [*below, *engines, name] for name in folders(root, "experiments/*")}
    allowed |= {name: [] for name in [*folders(root, "engines/*/*"), "include/inferlap"]}
    ours = {name.partition("/")[0] for name in shared} | {"src", "engines", "experiments"}
    for folder, others in allowed.items():
        for path, name in includes(root / folder):
            is_ours = name.partition("/")[0] in ours
            if ".." in name or (is_ours and os.path.dirname(name) not in others):
                yield f"{path.relative_to(root)} may not include {name}"


def circle_in(needs: dict[str, set[str]]) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter({key: to - {key} for key, to in needs.items()}).prepare()
    except graphlib.CycleError as error:
        yield "these include each other in a circle: " + " -> ".join(reversed(error.args[1]))


def circles(root: Path) -> Iterator[str]:
    """Among the modules of each folder, where x.c and x.h are one; and among the engines."""
    engines: dict[str, set[str]] = {}
    for folder in sorted({path.parent for path in product_files(root)}):
        own, modules = folder.relative_to(root).as_posix(), dict[str, set[str]]()
        for path, name in includes(folder):
            if os.path.dirname(name) in (own.removeprefix("src/"), ""):
                modules.setdefault(f"{own}/{path.stem}", set()).add(f"{own}/{Path(name).stem}")
            elif name.startswith("engines/"):
                engines.setdefault(own, set()).add(os.path.dirname(name))
        yield from circle_in(modules)
    yield from circle_in(engines)


def product_files(root: Path) -> list[Path]:
    tops = ("src", "engines", "experiments", "include")
    return sorted(path for top in tops for path in (root / top).rglob("*.[ch]"))


def files_naming(root: Path, engine: str) -> list[str]:
    """Outside engines/: by one of its symbols or headers, or as a string on its own."""
    quoted = f'|"{engine}"' if len(engine) > 1 else ""
    name = re.compile(rf'\bilap_{engine}(\b|_)|"engines/{engine}/{quoted}')
    return [
        path.relative_to(root).as_posix()
        for path in product_files(root)
        if not path.is_relative_to(root / "engines")
        and name.search(re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL))
    ]


def conditions_on_the_system(root: Path) -> Iterator[str]:
    asks = re.compile(r"^\s*#\s*(el)?if.*\b(_WIN|__(?!cplusplus)|_M_|_MSC)", re.MULTILINE)
    for path in product_files(root):
        name = path.relative_to(root).as_posix()
        if name != MAY_ASK_FOR_SYSTEM and asks.search(path.read_text()):
            yield f"{name} asks which system it is on: give {PLATFORM} a file for each"


def faults(root: Path) -> Iterator[str]:
    yield from against_the_order(root)
    yield from circles(root)
    yield from conditions_on_the_system(root)
    for engine in (folder.removeprefix("engines/") for folder in folders(root, "engines/*")):
        files = files_naming(root, engine)
        if shared := [
            f for f in files if f != THE_LIST_OF_ENGINES and not f.startswith("experiments/")
        ]:
            yield f"ask for a trait, since shared code may not name {engine}: {', '.join(shared)}"
        elif len(files) > MOST_FILES_NAMING_AN_ENGINE:
            yield f"ask for a trait, since too many files name {engine}: {', '.join(files)}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parent.parent)) or None)
