"""Writes multilabel.json: scikit-learn's scores of synthetic predictions, with ties."""
import json
from pathlib import Path

import numpy as np
from sklearn import metrics

random = np.random.default_rng(0)
truth = (random.random((30, 3)) < [0.5, 0.3, 0.2]).astype(int)
probabilities = np.clip(0.25 * truth + 0.75 * random.random(truth.shape), 0.05, 0.95).round(1).astype(np.float32).astype(float)
thresholds = [0.45, 0.35, 0.65]
cases = []
for name, weights in [("with ties", None), ("weighted", random.integers(0, 4, len(truth)))]:
    losses = [metrics.log_loss(own, given, sample_weight=weights) for own, given in zip(truth.T, probabilities.T)]
    cases.append({
        "name": name,
        "weights": None if weights is None else weights.tolist(),
        "metrics": {
            "auc": metrics.roc_auc_score(truth, probabilities, sample_weight=weights),
            "averagePrecision": metrics.average_precision_score(truth, probabilities, sample_weight=weights),
            "f1": metrics.f1_score(truth, probabilities >= thresholds, average="macro", sample_weight=weights),
            "loss": np.mean(losses),
        },
    })
curves = [metrics.precision_recall_curve(own, given) for own, given in zip(truth.T, probabilities.T)]
best = [np.nanmax(2 * precision * recall / (precision + recall + 1e-300)) for precision, recall, _ in curves]
expected = dict(truth=truth.tolist(), probabilities=probabilities.tolist(), thresholds=thresholds, bestF1=best, cases=cases)
Path(__file__).with_name("multilabel.json").write_text(json.dumps(expected) + "\n")
