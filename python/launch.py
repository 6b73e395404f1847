"""Turns the user's interpreter into a worker. inferlap runs this file by its path."""

import importlib
import importlib.machinery
import importlib.util
import os
import sys

if __name__ == "__main__":
    here = os.path.dirname(os.path.abspath(__file__))
    if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(here):
        del sys.path[0]
    # A launcher starts in the folder for its own files; the model's paths are from this one.
    if len(sys.argv) > 1:
        os.chdir(sys.argv[1])

    # Under a name of its own, since the interpreter may have another version of inferlap.
    package = importlib.machinery.ModuleSpec("_inferlap", None, is_package=True)
    package.submodule_search_locations = [os.path.join(here, "inferlap")]
    sys.modules[package.name] = importlib.util.module_from_spec(package)
    # Last, so that serving code can import inferlap.tenstorrent where that is not installed.
    sys.path.append(here)

    if driver := os.environ.pop("INFERLAP_WORKER_DRIVER", None):
        driven = importlib.import_module("_inferlap._worker.driven")
        target = driven.DrivenTarget(os.path.dirname(here), driver)
    else:
        target = importlib.import_module("_inferlap._worker.target").Target(os.path.dirname(here))
    sys.exit(target.serve())
