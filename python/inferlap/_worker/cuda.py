"""CUDA, whichever library the target uses it through."""

from __future__ import annotations

import ctypes
import sys


def _torch_uses_cuda() -> bool:
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return cuda is not None and bool(cuda.is_initialized())


class Cuda:
    def __init__(self, worker_path: str) -> None:
        # Not a PyDLL: other threads may need to run while the device is waited for.
        self._worker = ctypes.CDLL(worker_path)
        self._worker.ilap_has_loaded_cuda.restype = ctypes.c_bool
        self._worker.ilap_uses_cuda.restype = ctypes.c_bool
        self._worker.ilap_wait_for_cuda.restype = ctypes.c_bool
        self._is_through_torch_alone = False

    def has_driver(self) -> bool:
        return bool(self._worker.ilap_has_loaded_cuda())

    def is_in_use(self) -> bool:
        if self._worker.ilap_uses_cuda():
            self._is_through_torch_alone = False
            return True
        # PyTorch's builds for AMD's GPUs call those "cuda" too.
        self._is_through_torch_alone = _torch_uses_cuda()
        return self._is_through_torch_alone

    def wait(self) -> None:
        """For every device that is in use."""
        if not self._is_through_torch_alone:
            if not self._worker.ilap_wait_for_cuda():
                raise RuntimeError("a CUDA kernel or copy of the call failed")
            return
        torch = sys.modules["torch"]
        for index in range(torch.cuda.device_count()):
            # Synchronising a device that is not in use would create a context on it.
            if index == torch.cuda.current_device() or torch.cuda.memory_reserved(index):
                torch.cuda.synchronize(index)
