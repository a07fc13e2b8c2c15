"""Writes conversations.json: each conversation's bits, in NumPy, token by token as hred-qs states the model."""

import json
from pathlib import Path

import numpy as np

WORDS, EMBEDDING, UNITS, CONTEXT = 9, 4, 5, 6
CONVERSATIONS = [[[3, 4, 5], [6], [7, 0, 8, 3]], [[8], [8, 4]], [[5, 5, 6, 7, 3], [4, 3], [0], [6, 7]]]
MODELS = [
    {"name": "hred", "cell": "gated", "contextCell": "gated", "context": "first", "output": "deep"},
    {"name": "hred", "cell": "plain", "contextCell": "gated", "context": "all", "output": "maxout"},
    {"name": "hred", "cell": "gated", "contextCell": "plain", "context": "all", "output": "shallow"},
    {"name": "flat_gru", "cell": "gated", "output": "deep"},
]


def weight(name, *shape):
    """As patternedWeights in test/support/models.ts."""
    index = np.arange(np.prod(shape))
    values = ((index * index * 31 + index * 7919 + 613 * sum(name.encode())) % 10007 / 5003.5 - 1).reshape(shape)
    return values / np.sqrt(shape[0]) if len(shape) > 1 else 0.2 * values


def dense(name, x, units):
    return x @ weight(f"{name}.kernel", len(x), units) + weight(f"{name}.bias", units)


def cell(name, kind, x, h):
    n = len(h)
    if kind == "plain":
        return np.tanh(dense(name, x, n) + h @ weight(f"{name}.recurrentKernel", n, n))
    driven, recurrent = np.split(dense(name, x, 3 * n), 3), np.split(weight(f"{name}.recurrentKernel", n, 3 * n), 3, axis=1)
    r, z = [1 / (1 + np.exp(-driven[gate] - h @ recurrent[gate])) for gate in (0, 1)]
    return (1 - z) * h + z * np.tanh(driven[2] + (r * h) @ recurrent[2])


def bits(model, turns):
    tokens = [1] + [token for turn in turns for token in [*turn, 1]] + [2]
    turn, context, state, total = np.zeros(UNITS), np.zeros(CONTEXT), np.zeros(UNITS), 0
    for token, following in zip(tokens, tokens[1:]):
        x = weight("embedding.kernel", WORDS, EMBEDDING)[token]
        if model["name"] == "hred":
            turn = cell("turn", model["cell"], x, turn)
            if token == 1:
                context = cell("context", model["contextCell"], turn, context)
                turn, x, state = 0 * turn, 0 * x, np.tanh(dense("start", context, UNITS))
            if model["context"] == "all":
                x = np.concatenate([x, context])
        state = cell("decoder", model["cell"], x, state)
        given = state if model["output"] == "shallow" else np.concatenate([state, x])
        features = dense("output", given, 2 * EMBEDDING).reshape(2, -1).max(0) if model["output"] == "maxout" else dense("output", given, EMBEDDING)
        logits = dense("head", features, WORDS)
        total -= np.log2(np.exp(logits[following]) / np.exp(logits).sum())
    return total


sizes = {"embedding": EMBEDDING, "units": UNITS, "contextUnits": CONTEXT, "dropout": 0}
models = [{"model": {**model, **sizes}, "bits": [bits(model, turns) for turns in CONVERSATIONS]} for model in MODELS]
Path(__file__).with_name("conversations.json").write_text(json.dumps({"words": WORDS, "conversations": CONVERSATIONS, "models": models}))
