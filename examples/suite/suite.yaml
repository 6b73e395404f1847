# One job of each experiment. README.md says how to run it.
name: example

defaults:
  time: 10s
  threads: 1

jobs:
  int8:
    variants:
      - hf:Xenova/all-MiniLM-L6-v2/onnx/model.onnx
      - model: hf:Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx
        name: int8
        min_cosine: 0.9
    matrix:
      dim: {sequence_length: [16, 64]}
    fail_slower: 5%

  operators:
    experiment: profile
    variants:
      - hf:Xenova/all-MiniLM-L6-v2/onnx/model.onnx
      - hf:Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx
    dim: {sequence_length: 16}

  after-a-pause:
    experiment: idle
    variants: hf:Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx
    pause: [0, 50ms, 300ms]

  search:
    experiment: phases
    variants: [search.py, search.py --param rows=40000]

  node-cost:
    experiment: dispatch
    runtime: $LLAMA_CPP
    device: CPU
