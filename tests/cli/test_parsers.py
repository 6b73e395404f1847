"""Each parser's fuzz target, on seeded changes to valid inputs. `make fuzz` goes further."""

import subprocess

import fuzz_seeds
import pytest

RUNS = {"result": 600, "suite": 2000, "strings": 2000, "requests": 3000}


@pytest.mark.parametrize("target", fuzz_seeds.TARGETS)
def test_no_input_breaks_a_parser(tool, target):
    seeds = fuzz_seeds.write(target, tool.folder)
    rounds = RUNS.get(target, 6000) // len(seeds)
    command = [tool.build / "replay", target, str(rounds), *seeds]
    # Large allocations are slow under ASan, and failing them tries those paths too.
    tool.env["ASAN_OPTIONS"] += ":max_allocation_size_mb=16"
    done = subprocess.run(command, cwd=tool.folder, env=tool.env, capture_output=True)
    assert done.returncode == 0, f"{tool.folder}/latest: {done.stderr.decode(errors='replace')}"
    assert int(done.stdout) == (rounds + 1) * len(seeds)
