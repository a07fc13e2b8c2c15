"""Writes regress.json: scikit-learn's and SciPy's scores of synthetic predictions."""
import json
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn import metrics

random = np.random.default_rng(0)
cases = []
for name, offsets, scales in [("one target", [70], [15]), ("three of unlike scales", [0, 1e6, -3], [1e-3, 10, 1])]:
    truth = np.array(offsets) + np.array(scales) * random.normal(size=(20, len(scales))).round(2)
    predicted = (truth + 0.6 * np.array(scales) * random.normal(0.3, 1, truth.shape)).astype(np.float32).astype(float)
    for weights in [None, random.integers(0, 4, len(truth))]:
        rows = np.repeat(np.arange(len(truth)), 1 if weights is None else weights)
        scored = dict(y_true=truth, y_pred=predicted, sample_weight=weights)
        cases.append({
            "name": name + ("" if weights is None else ", weighted"),
            "targets": len(scales),
            "truth": truth.ravel().tolist(),
            "predicted": predicted.ravel().tolist(),
            "weights": None if weights is None else weights.tolist(),
            "metrics": {
                "rmse": metrics.root_mean_squared_error(**scored),
                "mae": metrics.mean_absolute_error(**scored),
                "r2": metrics.r2_score(**scored),
                "pearson": stats.pearsonr(truth[rows], predicted[rows]).statistic.mean(),
                "loss": metrics.mean_squared_error(**scored),
            },
        })
Path(__file__).with_name("regress.json").write_text(json.dumps(cases) + "\n")
