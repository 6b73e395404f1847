"""Turns a file of texts into a file of token ids. docs/reference/targets.md describes both."""

from __future__ import annotations

import array
import itertools
import json
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

TEXTS_AT_ONCE = 256


def read_texts(file: BinaryIO) -> Iterator[str]:
    rest = b""
    while chunk := file.read(1 << 20):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from (text.decode() for text in whole)


def load(config: dict[str, Any], truncation: dict[str, Any] | None) -> Any:
    """Many files pad every text to one length, which would make all requests the same work."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        sys.exit("no tokenizers")
    tokenizer = Tokenizer.from_str(json.dumps(config | {"padding": None, "truncation": truncation}))
    # From version 1.0 on, only a compiled tokenizer encodes.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def find_pad_id(config: dict[str, Any], tokenizer: Any) -> int:
    if config.get("padding"):
        return int(config["padding"]["pad_id"])
    known = (tokenizer.token_to_id(name) for name in ("[PAD]", "<pad>", "<|endoftext|>"))
    return next((int(found) for found in known if found is not None), 0)


def main(tokenizer_path: str, texts_path: str, ids_path: str, most_tokens: str) -> None:
    with open(tokenizer_path, "rb") as file:
        config = json.load(file)
    truncation = config.get("truncation")
    if int(most_tokens):
        usual = {"direction": "Right", "strategy": "LongestFirst", "stride": 0}
        truncation = (truncation or usual) | {"max_length": int(most_tokens)}
    whole, cutting = load(config, None), None
    with open(texts_path, "rb") as source, open(ids_path, "wb") as out:
        texts = read_texts(source)
        requests = ((first, second) if second else first for first, second in zip(texts, texts))
        while some := list(itertools.islice(requests, TEXTS_AT_ONCE)):
            for request, found in zip(some, whole.encode_batch(some)):
                is_cut = bool(truncation) and len(found.ids) > truncation["max_length"]
                if is_cut:
                    cutting = cutting or load(config, truncation)
                    [found] = cutting.encode_batch([request])
                header = [len(found.ids), found.type_ids.count(0), is_cut]
                out.write(array.array("I", header + found.ids))
    print("pad id", find_pad_id(config, whole))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        sys.exit(str(error))
