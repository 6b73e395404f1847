"""Install conda-forge packages into a prefix, with whichever installer this machine has."""

import argparse
import asyncio
import os
import shutil
import subprocess
from pathlib import Path


def install_with_rattler(prefix: Path, specs: list[str]) -> None:
    """The route for a machine with no conda: py-rattler comes from PyPI."""
    import rattler

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, target_prefix=prefix, show_progress=False)

    asyncio.run(solve_and_install())


def install(prefix: Path, specs: list[str]) -> None:
    stamp = prefix / "installed-specs.txt"
    if stamp.exists() and stamp.read_text().splitlines() == specs:
        return
    print(f"Installing {' '.join(specs)} from conda-forge", flush=True)
    if (prefix / "conda-meta").is_dir():
        shutil.rmtree(prefix)
    installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if installer:
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        subprocess.run([installer, "create", *options, "--prefix", prefix, *specs], check=True)
    else:
        install_with_rattler(prefix, specs)
    stamp.write_text("\n".join(specs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    install(arguments.prefix.resolve(), arguments.specs)
    # py-rattler's threads can still call into Python while it shuts down, which crashes it, and
    # they cannot be stopped or joined. Everything is written by now, so skip the shutdown.
    os._exit(0)
