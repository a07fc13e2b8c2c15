"""Writes datasets.json: checksums of what other readers find in the real datasets, whose folder is the argument."""

import hashlib
import json
import sys
import warnings
from pathlib import Path

import numpy as np
import pyedflib
from scipy.io import arff

warnings.filterwarnings("ignore")
root = Path(sys.argv[1])


def digest(values):
    return hashlib.sha256((np.asarray(values, "<f4") + np.float32(0)).tobytes()).hexdigest()[:16]


def archive(path):
    if path.suffix == ".arff":
        rows = arff.loadarff(path)[0]
        nested = rows.dtype[0] == object
        samples = [np.array(row[0].tolist()) if nested else np.array([list(row)[:-1]]) for row in rows]
        labels = [row[-1].decode() for row in rows]
    elif path.suffix == ".ts":
        lines = [line.split(":") for line in path.read_text().split("@data")[1].split()]
        samples, labels = [np.loadtxt(line[:-1], delimiter=",", ndmin=2) for line in lines], [line[-1] for line in lines]
    else:
        table = np.loadtxt(path)
        samples, labels = table[:, None, 1:], [f"{label:g}" for label in table[:, 0]]
    longest = max(sample.shape[1] for sample in samples)
    padded = np.array([np.pad(sample, [(0, 0), (0, longest - sample.shape[1])], "edge") for sample in samples])
    return {"shape": padded.shape, "values": digest(padded), "labels": hashlib.sha256("\n".join(labels).encode()).hexdigest()[:16]}


def edf(path):
    reader = pyedflib.EdfReader(str(path))
    signals = [reader.readSignal(channel) for channel in range(reader.signals_in_file)]
    onsets, durations, labels = reader.readAnnotations()
    return {
        "rates": sorted(set(reader.getSampleFrequencies())),
        "points": sum(map(len, signals)),
        # Weighted by place, so that the order counts too.
        "moment": float(sum((channel + 1) * np.abs(values) @ np.linspace(1, 2, len(values)) for channel, values in enumerate(signals))),
        "annotations": [len(labels), float(onsets.sum()), float(durations.clip(0).sum()), len(set(labels))],
    }


def arrays(path):
    try:
        loaded = np.load(path)
    except ValueError:
        return None
    named = dict(loaded) if path.suffix == ".npz" else {"": loaded}
    return {name: {"shape": array.shape, "values": array.ravel().tolist()} for name, array in named.items()}


readers = {"ucr/*/*": archive, "edf/*.edf": edf, "npy/*.np[yz]": arrays}
found = {str(path.relative_to(root)): read(path) for files, read in readers.items() for path in sorted(root.glob(files))}
Path(__file__).with_name("datasets.json").write_text(json.dumps(found))
