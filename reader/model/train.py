#!/usr/bin/env python3
"""Trains the model with which web_read tells a page's content from the rest.

    cargo run --release -p errand-reader --example blocks -- FOLDER... > blocks.jsonl
    reader/model/train.py blocks.jsonl reader/model/weights.json

Each folder has pages as NAME.html, and the content of each as NAME.txt. With --without N, every
fifth page from the Nth on is kept aside, so that a build with those weights can be scored on pages
that it has not seen. README.md says which pages the present weights come from.
It needs NumPy.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Words = tuple[str, ...]

FOLDS = 5
UNITS = 32
STEPS = 6_000
BATCH = 256
RATE = 0.004
DROPOUT = 0.2
DECAY = 0.6
# A block with this many words is found in the content by its runs of four, and a shorter one as a whole.
LONG_BLOCK = 6
RUN = 4


class Page(TypedDict):
    content: str
    names: list[str]
    blocks: list[tuple[str, list[float]]]


def words_of(text: str) -> Words:
    return tuple(re.findall(r"\w+", text.lower()))


def label(blocks: list[Words], content: Words) -> Array:
    """How much of each block is content. A text that the page has more often than its content does counts where the most content is near."""
    starts: dict[Words, list[int]] = defaultdict(list)
    for length in range(1, RUN + 1):
        for start in range(len(content) - length + 1):
            starts[content[start : start + length]].append(start)

    def share(words: Words) -> float:
        runs = [start for start in range(len(words) - RUN + 1) if words[start : start + RUN] in starts]
        return len({start + step for start in runs for step in range(RUN)}) / len(words)

    copies: dict[Words, list[int]] = defaultdict(list)
    for index, words in enumerate(blocks):
        copies[words].append(index)
    is_sure = [len(words) >= LONG_BLOCK and len(copies[words]) == 1 and share(words) > 0.5 for words in blocks]
    content_near = np.convolve(np.pad(np.array(is_sure, float), 40), 1 / (1 + np.abs(np.arange(-40, 41))), "valid")

    labels = np.zeros(len(blocks), np.float32)
    taken = np.zeros(len(content), bool)
    for words in sorted(filter(None, copies), key=len, reverse=True):
        places = [slice(start, start + len(words)) for start in starts.get(words[:RUN], [])]
        places = [place for place in places if content[place] == words and not taken[place].any()]
        is_long = len(words) >= LONG_BLOCK
        for index in sorted(copies[words], key=lambda index: -content_near[index])[: max(len(places), is_long)]:
            if len(words) >= 3 or content_near[index] > 0:
                labels[index] = share(words) if is_long else 1
        for place in places[: len(copies[words])]:
            taken[place] = True
    return labels


def examples(pages: list[Page]) -> tuple[Array, Array, Array]:
    """The features, labels and weights of all blocks. Each page weighs about the same, and a block by its words."""
    features, labels, weights = [], [], []
    for page in pages:
        blocks = [words_of(text) for text, _ in page["blocks"]]
        content = words_of(page["content"])
        own = label(blocks, content) if blocks else np.zeros(0)
        words = np.array([len(block) for block in blocks])
        # Such a page was saved before its scripts had built it.
        if words @ own < 0.3 * len(content):
            continue
        words = words.clip(1, 150)
        features += [row for _, row in page["blocks"]]
        labels.append(own)
        weights.append(words / (words @ own + 0.25 * words @ (1 - own) + 20))
    raw = np.array(features, np.float32)
    return np.sign(raw) * np.log1p(np.abs(raw)), np.concatenate(labels), np.concatenate(weights)


def train(features: Array, labels: Array, weights: Array) -> list[Array]:
    """The weights and biases of both layers, by AdamW on the cross-entropy."""
    random = np.random.default_rng(1)
    count = features.shape[1]
    layers = [random.normal(0, count**-0.5, (count, UNITS)), np.zeros(UNITS), random.normal(0, 0.1, UNITS), np.zeros(1)]
    means = [np.zeros_like(layer) for layer in layers]
    squares = [np.zeros_like(layer) for layer in layers]
    for step, batch in enumerate(random.choice(len(labels), (STEPS, BATCH), p=weights / weights.sum())):
        inputs = features[batch] * (random.random((BATCH, count)) > DROPOUT) / (1 - DROPOUT)
        hidden = np.maximum(inputs @ layers[0] + layers[1], 0)
        error = (1 / (1 + np.exp(-hidden @ layers[2] - layers[3])) - labels[batch]) / BATCH
        hidden_error = np.outer(error, layers[2]) * (hidden > 0)
        gradients = [inputs.T @ hidden_error, hidden_error.sum(0), hidden.T @ error, error.sum(keepdims=True)]
        for layer, mean, square, gradient, decay in zip(layers, means, squares, gradients, (DECAY, 0, DECAY, 0), strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= RATE * (1 - step / STEPS) * (mean / (np.sqrt(square) + 1e-7) + decay * layer)
    return layers


def as_json(names: list[str], layers: list[Array]) -> str:
    """One feature to a line."""
    inputs, hidden_biases, output_weights, output_bias = (layer.round(4).tolist() for layer in layers)
    lines = ",\n".join(json.dumps(pair, separators=(",", ":")) for pair in zip(names, inputs, strict=True))
    return f'{{"inputs": [\n{lines}\n],\n"hidden_biases": {hidden_biases},\n"output_weights": {output_weights},\n"output_bias": {output_bias[0]}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("blocks", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--without", type=int, choices=range(FOLDS))
    options = parser.parse_args()

    pages: list[Page] = [json.loads(line) for line in options.blocks.read_bytes().splitlines()]
    pages = [page for index, page in enumerate(pages) if index % FOLDS != options.without]
    features, labels, weights = examples(pages)
    centre, spread = features.mean(0), features.std(0) + 0.15
    layers = train((features - centre) / spread, labels, weights)

    # The first layer takes over the scaling, so that the program need not know of it.
    layers[0] = layers[0] / spread[:, None]
    layers[1] = layers[1] - centre @ layers[0]
    options.weights.write_text(as_json(next(page["names"] for page in pages if page["names"]), layers))


if __name__ == "__main__":
    main()
