"""Running the program that `make` built."""

import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "inferlap"


def measure(*arguments: object, program: Path = PROGRAM) -> Any:
    command = [str(program), *map(str, arguments), "--json", "-"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
