"""A stand-in for ttnn and a Blackhole card. It writes each call to the file `ttnn-calls`.

FAKE_TTNN may be "stock", for a tt-metal that lacks ETH dispatch, or "crash", for no card.
tests/full/test_ttnn.py holds the calls against the real package.
"""

import enum
import json
import os
import signal
from types import SimpleNamespace

DispatchCoreType = enum.Enum("DispatchCoreType", "WORKER ETH")
Arch = enum.Enum("Arch", "BLACKHOLE")


def _record(call, **arguments):
    with open("ttnn-calls", "a") as calls:
        print(json.dumps({"call": call, "pid": os.getpid(), **arguments}), file=calls)


def DispatchCoreConfig(type):
    return type.name


def CreateDevice(**arguments):
    _record("open", **arguments)
    eth = arguments["dispatch_core_config"] == "ETH"
    if os.environ.get("FAKE_TTNN") == "crash":
        signal.signal(signal.SIGSEGV, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGSEGV)
    if os.environ.get("FAKE_TTNN") == "stock" and eth:
        raise RuntimeError(
            "TT_THROW @ soc.cpp:1\ninfo:\nNo core coordinate found\nbacktrace:\n --- f"
        )
    grid = SimpleNamespace(x=12 if eth else 11, y=10)
    return SimpleNamespace(arch=lambda: Arch.BLACKHOLE, compute_with_storage_grid_size=lambda: grid)


def synchronize_device(device):
    _record("synchronize")


def close_device(device):
    _record("close")
