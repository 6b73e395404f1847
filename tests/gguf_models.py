"""Small GGUF models with random weights, made for each test."""

from string import ascii_lowercase

import gguf
import numpy as np

WIDTH, WIDE, VOCABULARY = 64, 128, 300


def add_letters(writer):
    """A WordPiece vocabulary that spells every word. Its special tokens are where BERT has them."""
    tokens = [f"[unused{index}]" for index in range(VOCABULARY)]
    tokens[0], tokens[100:104] = "[PAD]", ["[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens[104:156] = [start + letter for start in ("", "\u2581") for letter in ascii_lowercase]
    writer.add_token_list(tokens)


def write(
    path, architecture, layers, shapes, seed=0, dtype=np.float32, keys=None, spells=False, **options
):
    writer = gguf.GGUFWriter(path, architecture, **options)
    writer.add_tokenizer_model("bert" if spells else "no_vocab")
    if spells:
        add_letters(writer)
    writer.add_token_type_count(1)
    writer.add_vocab_size(VOCABULARY)
    writer.add_context_length(shapes.get("position_embd.weight", [64])[0])
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(layers)
    writer.add_feed_forward_length(WIDE)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_layer_norm_eps(1e-5)
    for key, value in ({"attention.head_count": 2} | (keys or {})).items():
        add = writer.add_bool if isinstance(value, bool) else writer.add_uint32
        add(f"{architecture}.{key}", value)
    random = np.random.default_rng(seed)
    for name, shape in shapes.items():
        values = (
            random.normal(0, 0.2, shape).astype(dtype) if len(shape) > 1 else np.ones(shape, "f4")
        )
        writer.add_tensor(name, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path.name


def llama(path, layers=2, experts=0, architecture="llama", **options):
    shapes = {"token_embd.weight": (VOCABULARY, WIDTH), "output_norm.weight": (WIDTH,)}
    each = {f"attn_{part}": (WIDTH, WIDTH) for part in ("q", "k", "v", "output")}
    each |= {"attn_norm": (WIDTH,), "ffn_norm": (WIDTH,)}
    feed_forward = {"ffn_gate": (WIDE, WIDTH), "ffn_up": (WIDE, WIDTH), "ffn_down": (WIDTH, WIDE)}
    if experts:
        feed_forward = {f"{name}_exps": (experts, *shape) for name, shape in feed_forward.items()}
        feed_forward["ffn_gate_inp"] = (experts, WIDTH)
        options["keys"] = {"expert_count": experts, "expert_used_count": 2}
    for layer in range(layers):
        shapes |= {f"blk.{layer}.{name}.weight": s for name, s in (each | feed_forward).items()}
    return write(path, architecture, layers, shapes, **options)


def bert(path, positions=64, **options):
    """An encoder, with a learned table of positions."""
    shapes = {"token_embd.weight": (VOCABULARY, WIDTH), "position_embd.weight": (positions, WIDTH)}
    shapes |= {"token_embd_norm.weight": (WIDTH,), "token_embd_norm.bias": (WIDTH,)}
    layer = {f"attn_{part}": (WIDTH, WIDTH) for part in ("q", "k", "v", "output")}
    layer |= {"ffn_up": (WIDE, WIDTH), "ffn_down": (WIDTH, WIDE)}
    layer |= {"attn_output_norm": (WIDTH,), "layer_output_norm": (WIDTH,)}
    for name, shape in layer.items():
        shapes |= {f"blk.0.{name}.weight": shape, f"blk.0.{name}.bias": shape[:1]}
    return write(path, "bert", 1, shapes, keys={"pooling_type": 1}, **options)
