"""Times aeon's fit plus predict on the .npy folders given, once Numba has compiled it. Prints JSON."""
import json
import sys
import time
import warnings

warnings.filterwarnings("ignore")

import numpy as np
import torch
from aeon.classification.convolution_based import MultiRocketHydraClassifier, RocketClassifier
from aeon.classification.interval_based import QUANTClassifier
from sklearn.ensemble import ExtraTreesClassifier

name, threads, rounds, train, test = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:]
torch.set_num_threads(threads)
make = {
    "minirocket": lambda: RocketClassifier(rocket_transform="minirocket", n_jobs=threads, random_state=0),
    "multirocket_hydra": lambda: MultiRocketHydraClassifier(n_jobs=threads, random_state=0),
    # Its own forest, but on all the threads.
    "quant": lambda: QUANTClassifier(
        estimator=ExtraTreesClassifier(200, max_features=0.1, criterion="entropy", n_jobs=threads), random_state=0
    ),
}[name]
(x, y), (new, truth) = [[np.load(f"{folder}/{part}.npy") for part in ("signals", "labels")] for folder in (train, test)]

if name == "multirocket_hydra":
    # It has no float32 form for several channels.
    x, new = x.astype(float), new.astype(float)

make().fit(x[:16], np.arange(16) % 2).predict(new[:4])
seconds = []
for _ in range(rounds):
    start = time.perf_counter()
    predicted = make().fit(x, y).predict(new)
    seconds.append(time.perf_counter() - start)
print(json.dumps({"seconds": seconds, "accuracy": float((predicted == truth).mean())}))
