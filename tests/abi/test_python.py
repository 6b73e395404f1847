import ctypes
import subprocess

from harness import OLDEST_PYTHON, ROOT
from inferlap._worker import host


def test_the_declarations_are_those_of_python_h():
    includes = [f"-I{OLDEST_PYTHON}/include/python3.9", f"-I{ROOT}/engines"]
    subprocess.run(
        ["cc", "-fsyntax-only", *includes, ROOT / "tests/abi/check_python.c"], check=True
    )


def test_the_ctypes_tables_are_laid_out_as_in_adapter_h():
    lines = ["#include <inferlap/adapter.h>"]
    for name, table in (("ilap_host", host.Table), ("ilap_tensor", host.Tensor)):
        lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(table)}, "size");')
        lines += [
            f'_Static_assert(offsetof({name}, {field}) == {getattr(table, field).offset}, "");'
            for field, _ in table._fields_
        ]
    command = ["cc", "-fsyntax-only", f"-I{ROOT}/include", "-xc", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
