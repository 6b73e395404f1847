"""A ttnn target that replays a trace on queue 0 while queue 1 brings its input.

    inferlap phases trace_replay.py --device-profile p150 --num-command-queues 2

It needs ttnn and PyTorch. No card has run it.
"""

from typing import Any

import torch
import ttnn

COMPUTE, TRANSFER = 0, 1


class Replay:
    def __init__(self, ctx: Any) -> None:
        self.ctx, self.device = ctx, ctx.device
        width, layers = int(ctx.param("width", 1024)), int(ctx.param("layers", 8))
        ctx.note("shape", f"{layers} layers of {width}")
        torch.manual_seed(0)
        tiled = {"dtype": ttnn.bfloat16, "layout": ttnn.TILE_LAYOUT}
        self.weights = [
            ttnn.from_torch(torch.randn(width, width) / width**0.5, device=self.device, **tiled)
            for _ in range(layers)
        ]
        rows = torch.randn(32, width)
        self.host_input = ttnn.from_torch(rows, **tiled)
        self.input = ttnn.from_torch(rows, device=self.device, **tiled)

        self.forward()  # compiles the kernels, which a trace cannot do
        self.trace = ttnn.begin_trace_capture(self.device, cq_id=COMPUTE)
        self.output = self.forward()
        ttnn.end_trace_capture(self.device, self.trace, cq_id=COMPUTE)
        self.input_is_free = ttnn.record_event(self.device, COMPUTE)

    def forward(self) -> Any:
        hidden = self.input
        for weights in self.weights:
            hidden = ttnn.relu(ttnn.matmul(hidden, weights))
        return hidden

    def __call__(self) -> Any:
        with self.ctx.phase("upload"):
            ttnn.wait_for_event(TRANSFER, self.input_is_free)
            ttnn.copy_host_to_device_tensor(self.host_input, self.input, cq_id=TRANSFER)
            uploaded = ttnn.record_event(self.device, TRANSFER)
        with self.ctx.phase("submit"):
            ttnn.wait_for_event(COMPUTE, uploaded)
            ttnn.execute_trace(self.device, self.trace, cq_id=COMPUTE, blocking=False)
            self.input_is_free = ttnn.record_event(self.device, COMPUTE)
        with self.ctx.phase("wait"):
            ttnn.synchronize_device(self.device)
        with self.ctx.phase("read back"):
            return ttnn.to_torch(self.output)

    def close(self) -> None:
        ttnn.release_trace(self.device, self.trace)


def load(ctx: Any) -> Replay:
    return Replay(ctx)
