#!/bin/sh
# fp32 and dynamic int8 on the CPU, against static int8 on a Ryzen AI NPU, at 512 tokens.
# Run prepare.py first. Further flags go to inferlap.
set -eu
hub=hf:Xenova/all-MiniLM-L6-v2/onnx

# inferlap expands these variables itself, so a path may have spaces in it.
export RYZEN_AI="${RYZEN_AI_INSTALLATION_PATH:-/opt/ryzen_ai}"
export VAIP_CONFIG="${VAIP_CONFIG:-vaip_config.json}"
export NPU_LIBRARIES="${NPU_LIBRARIES:-$RYZEN_AI/deployment/lib:/opt/xilinx/xrt/lib}"

npu='minilm_static_int8.onnx --name npu --provider vitisai
    --provider-option config_file=$VAIP_CONFIG
    --provider-option cache_dir=npu-cache --provider-option cache_key=minilm-512
    --env RYZEN_AI_INSTALLATION_PATH=$RYZEN_AI --env LD_LIBRARY_PATH=$NPU_LIBRARIES'
if [ -d "$RYZEN_AI" ]; then
    npu="$npu"' --runtime $RYZEN_AI'
fi

exec inferlap --dim sequence_length=512 \
    "$hub/model.onnx --name fp32" "$hub/model_quantized.onnx --name int8" "$npu" "$@"
