"""Writes estimators.json: what scikit-learn, pyRiemann and SciPy make of synthetic data."""
import json
from pathlib import Path

import numpy as np
from pyriemann.estimation import Covariances
from pyriemann.tangentspace import TangentSpace
from scipy import signal
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(0)
listed = lambda values: [float(f"{value:.7g}") for value in np.ravel(values)]


def pattern(name, *shape):
    """As in test/support/models.ts."""
    index = np.arange(np.prod(shape), dtype=np.int64) % 100003
    values = ((index * index * 31 + index * 7919 + sum(name.encode()) * 613) % 10007) / 5003.5 - 1
    return values.astype(np.float32).astype(float).reshape(shape)


def ridge_case(samples, features, subjects):
    """The penalty is the best of Foldwise's steps, by real refits without each subject."""
    raw, new = pattern("features", samples, features) + 3, pattern("new", 4, features) + 3
    targets = (raw[:, :6].reshape(samples, 2, 3).sum(2) + pattern("noise", samples, 2)).astype(np.float32).astype(float)
    scaler, groups = StandardScaler().fit(raw), np.arange(samples) % subjects
    x = scaler.transform(raw)
    left_out = lambda alpha: cross_val_predict(Ridge(alpha), x, targets, groups=groups, cv=LeaveOneGroupOut())
    rising, falling = features * 10 ** (np.arange(-1, 5) * 2 / 3), features * 10 ** (np.arange(-1, -7, -1) * 2 / 3)
    error = lambda alpha: np.square(left_out(alpha) - targets).sum()
    steps = rising if error(rising[1]) < 0.999 * error(rising[0]) else falling
    penalty = next((own for own, after in zip(steps, steps[1:]) if error(after) > 0.999 * error(own)), steps[-1])
    return {
        "samples": samples,
        "features": features,
        "subjects": subjects,
        "penalty": penalty,
        "inner": listed(left_out(penalty)[:20]),
        "predicted": listed(Ridge(penalty).fit(x, targets).predict(scaler.transform(new))),
    }


def tangent_case():
    x = np.einsum("ij,njt->nit", pattern("mixing", 4, 4) + np.eye(4), pattern("sources", 10, 4, 7)).astype(np.float32)
    covariances = Covariances("oas").transform(x.astype(float))
    return {"signals": listed(x), "features": listed(TangentSpace().fit(covariances).transform(covariances))}


def band_case():
    x = pattern("eeg", 700)
    frequencies, power = signal.welch(x, fs=100, nperseg=200)
    edges = [0.5, 1, 4, 8, 13, 30, 45, 51]
    return listed([np.log(power[(frequencies >= low) & (frequencies < high)].sum() / 2) for low, high in zip(edges, edges[1:])])


expected = {
    "ridges": [ridge_case(40, 120, 8), ridge_case(130, 12, 130), ridge_case(230, 150, 2), ridge_case(600, 110, 5)],
    "tangent": tangent_case(),
    "bandPowers": band_case(),
}
Path(__file__).with_name("estimators.json").write_text(json.dumps(expected) + "\n")
