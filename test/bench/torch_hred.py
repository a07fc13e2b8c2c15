"""hred in PyTorch, on packed rows."""

from collections import Counter

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence


def read_conversations(path):
    """As tokens, with the size of the vocabulary."""
    text = [[turn.split()[:100] for turn in line.split("\t")] for line in open(path, encoding="utf-8")]
    counts = Counter(word for turns in text for turn in turns for word in turn)
    tokens = {word: token for token, word in enumerate([word for word, count in counts.items() if count > 1], 3)}
    return [[[tokens.get(word, 0) for word in turn] + [1] for turn in turns] for turns in text], len(tokens) + 3


class Cell(nn.Module):
    """nn.GRU resets after the product, so it is another cell. With `is_built_in` it stands in all the same."""

    def __init__(self, inputs, units, is_built_in):
        super().__init__()
        self.units, self.built_in = units, nn.GRU(inputs, units) if is_built_in else None
        if not self.built_in:
            self.driven, self.gates, self.candidate = nn.Linear(inputs, 3 * units), nn.Linear(units, 2 * units, False), nn.Linear(units, units, False)

    def forward(self, packed, x, h=None):
        if self.built_in:
            return self.built_in(nn.utils.rnn.PackedSequence(x, packed.batch_sizes), h if h is None else h[None])[0].data
        sizes, states = packed.batch_sizes.tolist(), []
        h = x.new_zeros(sizes[0], self.units) if h is None else h
        for of_gates, of_candidate in zip(*[part.split(sizes) for part in self.driven(x).split(2 * self.units, 1)]):
            h = h[: len(of_gates)]
            r, z = torch.addmm(of_gates, h, self.gates.weight.T).sigmoid().chunk(2, 1)
            h = torch.lerp(h, torch.addmm(of_candidate, r * h, self.candidate.weight.T).tanh(), z)
            states.append(h)
        return torch.cat(states)


def pack(sequences):
    """On the CPU, and then moved to the default device in one piece."""
    device = torch.empty(0).device
    with torch.device("cpu"):
        lengths = torch.tensor([len(own) for own in sequences])
        packed = pack_padded_sequence(pad_sequence([torch.tensor(own) for own in sequences]), lengths, enforce_sorted=False)
    return packed.to(device), lengths.to(device)


def rows_of(packed, sequences, steps):
    return (packed.batch_sizes.cumsum(0) - packed.batch_sizes).to(steps.device)[steps] + packed.unsorted_indices[sequences]


class Hred(nn.Module):
    def __init__(self, words, is_built_in, embedding=64, units=128):
        super().__init__()
        self.embedding, self.start = nn.Embedding(words, embedding), nn.Linear(units, units)
        self.turn, self.context, self.decoder = [Cell(inputs, units, is_built_in) for inputs in (embedding, units, embedding)]
        self.output, self.head = nn.Linear(units + embedding, embedding), nn.Linear(embedding, words)

    def forward(self, batch):
        places = [(owner, turn) for owner, turns in enumerate(batch) for turn in range(len(turns) + 1)]
        numbers = iter(range(len(places)))
        heard, lengths = pack([turn for turns in batch for turn in [[1], *turns]])
        order, _ = pack([[next(numbers) for _ in range(len(turns) + 1)] for turns in batch])
        answers, _ = pack([list(zip([1, *turn], turn)) for turns in batch for turn in [*turns, [2]]])
        ends = self.turn(heard, self.embedding(heard.data))[rows_of(heard, order.data, lengths[order.data] - 1)]
        contexts = self.context(order, ends)[rows_of(order, *torch.tensor(places)[answers.sorted_indices].T)]
        given, target = answers.data.T
        x = self.embedding(given) * (given != 1)[:, None]
        states = self.decoder(answers, x, self.start(contexts).tanh())
        return nn.functional.cross_entropy(self.head(self.output(torch.cat([states, x], 1))), target)
