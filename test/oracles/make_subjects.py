"""Writes subjects.json: what scikit-learn, SciPy and pandas make of synthetic predictions of subjects' windows."""
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn import metrics

random = np.random.default_rng(0)


def scores(truth, given, positive=None, weights=None):
    predicted, weighted = given.argmax(1), dict(sample_weight=weights)
    flags = np.eye(given.shape[1], dtype=int)[truth]
    labels = range(given.shape[1]) if positive is None else [positive]
    each = lambda score: np.mean([score(flags[:, at], predicted == at, given[:, at]) for at in labels])
    brier = (truth, given) if positive is None else (flags[:, positive], given[:, positive])
    return {
        "accuracy": metrics.accuracy_score(truth, predicted, **weighted),
        "auc": each(lambda has, _, own: metrics.roc_auc_score(has, own, **weighted)),
        "averagePrecision": each(lambda has, _, own: metrics.average_precision_score(has, own, **weighted)),
        "sensitivity": each(lambda has, said, _: metrics.recall_score(has, said, **weighted)),
        "specificity": each(lambda has, said, _: metrics.recall_score(has, said, pos_label=0, **weighted)),
        "ppv": each(lambda has, said, _: metrics.precision_score(has, said, **weighted)),
        "npv": each(lambda has, said, _: metrics.precision_score(has, said, pos_label=0, **weighted)),
        "mcc": metrics.matthews_corrcoef(truth, predicted, **weighted),
        "brier": metrics.brier_score_loss(*brier, **weighted),
    }


def study(classes, subjects=24):
    subject = np.repeat(np.arange(subjects), random.integers(1, 6, subjects))
    truth = subject % classes
    logits = 1.2 * np.eye(classes)[truth] + random.normal(size=(subjects, classes))[subject]
    given = special.softmax(logits + random.normal(size=logits.shape), axis=1)
    # In 64ths, so that there are ties, and float32 holds them exactly.
    given = np.maximum(1, np.floor(60 * given)) / 64
    given[np.arange(len(given)), given.argmax(1)] += 1 - given.sum(1)
    return subject, truth, given


def averaged(subject, truth, given):
    means = pd.DataFrame(given).groupby(subject).mean().to_numpy().astype(np.float32).astype(float)
    return pd.Series(truth).groupby(subject).first().to_numpy(), means


cases = []
for classes, positive in [(2, 1), (2, 0), (3, None), (3, 2)]:
    subject, truth, given = study(classes)
    weights = random.integers(0, 4, len(truth))
    cases.append({
        "positive": positive,
        "subjects": subject.tolist(),
        "truth": truth.tolist(),
        "probabilities": given.tolist(),
        "weights": weights.tolist(),
        "bySample": scores(truth, given, positive),
        "weighted": scores(truth, given, positive, weights),
        "bySubject": scores(*averaged(subject, truth, given), positive),
    })

subject, truth, given = (np.array(cases[0][key]) for key in ["subjects", "truth", "probabilities"])
labels, means = averaged(subject, truth, given)
alarms, hits, cuts = metrics.roc_curve(labels, means[:, 1], drop_intermediate=False)
midway = lambda at: (cuts[at] + cuts[at + 1]) / 2
thresholds = {"youden": midway(np.argmax((hits - alarms).round(12))), "sensitivity": midway(np.argmax(hits >= 0.9))}

# The jackknife of a mean is its standard error, which SciPy has.
losses = -np.log(means[np.arange(len(labels)), labels])
without = [metrics.roc_auc_score(np.delete(labels, at), np.delete(means[:, 1], at)) for at in range(len(labels))]
other = np.clip(means[:, 1] + 0.2 * random.normal(size=len(labels)), 0.02, 0.98).astype(np.float32).astype(float)
paired = stats.ttest_rel((means[:, 1] - labels) ** 2, (other - labels) ** 2)
expected = {
    "cases": cases,
    "thresholds": thresholds,
    "lossError": stats.sem(losses),
    "aucWithoutEach": without,
    "wilson": [[k, n, *stats.binomtest(k, n).proportion_ci(method="wilson")] for k, n in [(8, 10), (0, 7), (60, 60), (41, 90)]],
    "paired": {"other": other.tolist(), "t": paired.statistic, "p": paired.pvalue, "interval": list(paired.confidence_interval())},
}
Path(__file__).with_name("subjects.json").write_text(json.dumps(expected) + "\n")
