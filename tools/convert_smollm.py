"""Convert SmolLM2-135M from Hugging Face to GGUF in F16 and Q4_0, for tests and benchmarks."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (gives NumPy the bfloat16 that the weights are in)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"


def pair_rotary_halves(weight: Any, heads: int) -> Any:
    """Transformers keeps each head's rotary halves apart, and llama.cpp keeps them in pairs."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    tokenizer = json.loads(Path(hf_hub_download(REPO, "tokenizer.json")).read_text())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def convert(target: Path) -> None:
    config = json.loads(Path(hf_hub_download(REPO, "config.json")).read_text())
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    add_tokenizer(writer, config)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["attn_q"])
    writer.add_head_count_kv(heads["attn_k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for original, weight in load_file(hf_hub_download(REPO, "model.safetensors")).items():
        name = names.get_name(original, try_suffixes=[".weight"])
        assert name, original
        kind = name.split(".")[-2]
        values = pair_rotary_halves(weight, heads[kind]) if kind in heads else weight
        writer.add_tensor(name, values.astype(np.float16 if values.ndim > 1 else np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    folder, quantize = Path(sys.argv[1]), sys.argv[2]
    half, small = folder / "smollm2-f16.gguf", folder / "smollm2-q4_0.gguf"
    if not small.exists():
        folder.mkdir(parents=True, exist_ok=True)
        convert(half)
        partial = small.with_suffix(".partial")
        subprocess.run([quantize, half, partial, "Q4_0"], check=True, stdout=sys.stderr)
        partial.rename(small)
