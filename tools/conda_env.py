"""Install conda-forge packages into a prefix, with whichever installer this machine has."""

import argparse
import asyncio
import os
import shutil
import subprocess
from pathlib import Path

# What a solver must be told of a system that it is not running on.
FOREIGN_SYSTEMS = {"osx-arm64": {"__osx": "12.0", "__unix": "0"}, "win-64": {"__win": "10"}}


def install_with_rattler(prefix: Path, specs: list[str], platform: str | None) -> None:
    """The route for a machine with no conda: py-rattler comes from PyPI."""
    import rattler

    async def solve_and_install() -> None:
        target = rattler.Platform(platform) if platform else rattler.Platform.current()
        system = [
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in FOREIGN_SYSTEMS.get(platform or "", {}).items()
        ] or rattler.VirtualPackage.detect()
        records = await rattler.solve(
            ["conda-forge"], specs, platforms=[target, "noarch"], virtual_packages=system
        )
        await rattler.install(records, target_prefix=prefix, show_progress=False, platform=target)

    asyncio.run(solve_and_install())


def install(prefix: Path, specs: list[str], platform: str | None) -> None:
    stamp = prefix / "installed-specs.txt"
    if stamp.exists() and stamp.read_text().splitlines() == specs:
        return
    print(f"Installing {' '.join(specs)} from conda-forge", flush=True)
    if (prefix / "conda-meta").is_dir():
        shutil.rmtree(prefix)
    installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if installer:
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        options += ["--platform", platform] if platform else []
        told = {
            f"CONDA_OVERRIDE_{name.strip('_').upper()}": version
            for name, version in FOREIGN_SYSTEMS.get(platform or "", {}).items()
        }
        command = [installer, "create", *options, "--prefix", str(prefix), *specs]
        subprocess.run(command, env=os.environ | told, check=True)
    else:
        install_with_rattler(prefix, specs, platform)
    stamp.write_text("\n".join(specs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("specs", nargs="+")
    parser.add_argument("--platform", help="another system's packages, such as win-64")
    arguments = parser.parse_args()
    install(arguments.prefix.resolve(), arguments.specs, arguments.platform)
    # py-rattler's threads can still call into Python while it shuts down, which crashes it, and
    # they cannot be stopped or joined. Everything is written by now, so skip the shutdown.
    os._exit(0)
