"""Small PyTorch and ExecuTorch files. It runs in the environment that has PyTorch."""

import sys
from pathlib import Path

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.backends.xnnpack.quantizer import xnnpack_quantizer
from executorch.exir import to_edge_transform_and_lower
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e


class Convolution(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.dropout = torch.nn.Conv2d(3, 4, 3), torch.nn.Dropout(0.5)

    def forward(self, image):
        return self.dropout(self.layer(image)).relu()


class Encoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.table, self.layer = torch.nn.Embedding(7, 8), torch.nn.Linear(8, 8)

    def forward(self, input_ids, attention_mask):
        hidden = self.layer(self.table(input_ids)) * attention_mask.unsqueeze(-1).to(torch.float32)
        return {"hidden": hidden, "pooled": hidden.sum(1)}


class Scaled(torch.nn.Module):
    def forward(self, x, times):
        return x * times


def save_pte(program, name, delegates=True):
    partitioners = [XnnpackPartitioner()] if delegates else []
    lowered = to_edge_transform_and_lower(program, partitioner=partitioners)
    (folder / name).write_bytes(lowered.to_executorch().buffer)


def quantize(program):
    quantizer = xnnpack_quantizer.XNNPACKQuantizer()
    quantizer.set_global(xnnpack_quantizer.get_symmetric_quantization_config())
    prepared = prepare_pt2e(program.module(), quantizer)
    prepared(*picture)
    return torch.export.export(convert_pt2e(prepared), picture)


folder = Path(sys.argv[1])
torch.manual_seed(0)
picture, net = (torch.rand(1, 3, 8, 10),), Convolution()
torch.jit.script(net).save(folder / "scripted.pt")  # in training mode, as people forget
net.eval()
torch.jit.trace(net, picture).save(folder / "traced.pt")
torch.onnx.export(net, picture, folder / "conv.onnx", input_names=["pixels"], dynamo=False)
torch.save(net.state_dict(), folder / "weights.pt")
program = torch.export.export(net, picture)
torch.export.save(program, folder / "conv.pt2")
save_pte(program, "conv.pte")
save_pte(program, "portable.pte", delegates=False)
save_pte(quantize(program), "int8.pte")

ids = torch.randint(7, (2, 5))
sizes = {0: torch.export.Dim("batch", max=4), 1: torch.export.Dim("length", max=20)}
tokens = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
program = torch.export.export(Encoder(), (), tokens, dynamic_shapes=dict.fromkeys(tokens, sizes))
torch.export.save(program, folder / "encoder.pt2")
save_pte(program, "encoder.pte")

program = torch.export.export(Scaled(), (torch.rand(4), 3))
torch.export.save(program, folder / "scaled.pt2")
save_pte(program, "scaled.pte")
