defaults: {launches: 2, runs: 5, threads: 1}
jobs:
  fusion:
    variants: [resnet18.onnx --optimization basic, resnet18.onnx]
    fail_slower: 5%
  npu: {variants: resnet18.onnx --provider vitisai}
  elsewhere: {variants: resnet18.onnx}
