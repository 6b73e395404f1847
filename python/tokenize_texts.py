"""Turns a file of texts into a file of token ids. src/requests/tokens.h describes both."""

from __future__ import annotations

import array
import itertools
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

TEXTS_AT_ONCE = 256


def read_texts(file: BinaryIO) -> Iterator[str]:
    rest = b""
    while chunk := file.read(1 << 20):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from (text.decode() for text in whole)


def find_pad_id(tokenizer: Any) -> int:
    if tokenizer.padding:
        return int(tokenizer.padding["pad_id"])
    known = (tokenizer.token_to_id(name) for name in ("[PAD]", "<pad>", "<|endoftext|>"))
    return next((int(found) for found in known if found is not None), 0)


def main(tokenizer_path: str, texts_path: str, ids_path: str, most_tokens: str) -> None:
    try:
        from tokenizers import Tokenizer
    except ImportError:
        sys.exit("no tokenizers")
    tokenizer = Tokenizer.from_file(tokenizer_path)
    pad_id = find_pad_id(tokenizer)
    # Many files pad every text to one length, which would make all requests the same work.
    tokenizer.no_padding()
    if int(most_tokens):
        tokenizer.enable_truncation(int(most_tokens))
    with open(texts_path, "rb") as source, open(ids_path, "wb") as out:
        texts = read_texts(source)
        requests = ((first, second) if second else first for first, second in zip(texts, texts))
        while some := list(itertools.islice(requests, TEXTS_AT_ONCE)):
            for found in tokenizer.encode_batch(some):
                header = [len(found.ids), found.type_ids.count(0), bool(found.overflowing)]
                out.write(array.array("I", header + found.ids))
    print("pad id", pad_id)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        sys.exit(str(error))
