"""Fails on an #include that goes against the order of the folders in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.rglob("*.[ch]")):
        for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', path.read_text(), re.MULTILINE):
            yield path, name


def faults(root: Path) -> Iterator[str]:
    page = (root / "docs/architecture.md").read_text()
    order = re.findall(r"^\| `(\w+)` \|", page.partition("## Folders")[2], re.MULTILINE)
    present = {path.name for path in (root / "src").iterdir()}
    for name in sorted(present.symmetric_difference(order)):
        yield f"'{name}' should be both a folder of src/ and a row in docs/architecture.md"
    for folder, allowed in [
        *((root / "src" / name, order[: rank + 1]) for rank, name in enumerate(order)),
        (root / "adapters", []),
        (root / "include", []),
    ]:
        for path, name in includes(folder):
            top = name.partition("/")[0]
            if ".." in name or (top in present and top not in allowed):
                yield f"{path.relative_to(root)} may not include {name}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parent.parent)) or None)
