"""Writes permutation.json: scikit-learn's and SciPy's p-values, with the scores that they were counted from."""
import json
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import permutation_test_score

random = np.random.default_rng(0)
x = random.normal(size=(40, 3))
cases = []


def add(name, metric, score, null, p):
    cases.append({"name": name, "metric": metric, "score": float(score), "null": np.asarray(null).tolist(), "p": float(p)})


for name, effect in [("no effect", 0), ("a weak effect", 0.7), ("a strong effect", 9)]:
    y = effect * x[:, 0] + random.normal(size=40)
    # In folds of eight, accuracies are exact in binary, so scikit-learn's ties are true ones.
    classes = (y[:32] > np.median(y[:32])).astype(int)
    add(f"accuracy, {name}", "accuracy", *permutation_test_score(LogisticRegression(), x[:32], classes, cv=4, n_permutations=59))
    score, null, p = permutation_test_score(Ridge(), x, y, scoring="neg_root_mean_squared_error", n_permutations=59)
    add(f"RMSE, {name}", "rmse", -score, -null, p)

# Equal means that were summed in other orders differ in their last bits, and SciPy counts those as ties.
values = np.array([0.1, 0.2, 0.3, 0.7, 0.1, 0.2, 0.3, 0.6])
found = stats.permutation_test(
    (values[:4], values[4:]), lambda a, b: np.mean(a), alternative="greater", n_resamples=59, rng=1
)
add("ties within rounding", "auc", found.statistic, found.null_distribution, found.pvalue)
Path(__file__).with_name("permutation.json").write_text(json.dumps(cases) + "\n")
