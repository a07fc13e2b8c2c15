"""Writes transforms.json: aeon's features of synthetic series, with the random draws that it made them by."""
import json
from pathlib import Path

import numpy as np
import torch
from aeon.transformations.collection.convolution_based import MiniRocket, MultiRocket
from aeon.transformations.collection.convolution_based._hydra import _HydraInternal
from aeon.transformations.collection.interval_based import QUANTTransformer

random = np.random.default_rng(0)
listed = lambda values: [float(f"{value:.7g}") for value in np.ravel(values)]
walks = lambda *shape: random.normal(size=shape).cumsum(-1).round(3).astype(np.float32)


def rocket_case(transform, parameters, statistics):
    """Of MultiRocket, the half that reads the series itself. Its statistics are put side by side for each bias."""
    x = walks(2, 1, 30)
    features = transform.fit(walks(4, 1, 30)).transform(x)
    dilations, counts, biases = getattr(transform, parameters)[-3:]
    own = np.asarray(features)[0, : statistics * len(biases)].reshape(statistics, -1).T
    # aeon's order is PPV, LSPV, MPV, MIPV.
    ordered = own if statistics == 1 else own[:, [0, 2, 3, 1]]
    return {"series": listed(x[0]), "dilations": dilations.tolist(), "counts": counts.tolist(), "biases": listed(biases), "features": listed(ordered)}


def hydra_case():
    torch.manual_seed(0)
    x, hydra = walks(1, 3, 20), _HydraInternal(20, 3, g=4)
    # For each dilation: the series and then its difference, each with its soft and then its hard counts.
    counts = hydra(torch.tensor(x)).reshape(2, 2, -1)[1, 0]
    return {"series": listed(x), "weights": listed(hydra.W[1, 0]), "channels": hydra.idx[1][0].flatten().tolist(), "counts": listed(counts)}


def quant_case(channels, length):
    x = walks(1, channels, length)
    features = QUANTTransformer().fit_transform(x)
    return {"channels": channels, "length": length, "series": listed(x), "sorted": listed(np.sort(np.ravel(features)))}


expected = {
    "miniRocket": rocket_case(MiniRocket(84 * 3, random_state=0), "parameters", 1),
    "multiRocket": rocket_case(MultiRocket(84 * 2, random_state=0), "parameter", 4),
    "hydra": hydra_case(),
    "quant": [quant_case(1, 67), quant_case(2, 12)],
}
Path(__file__).with_name("transforms.json").write_text(json.dumps(expected) + "\n")
