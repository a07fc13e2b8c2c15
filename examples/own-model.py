"""A model of your own on what `windows` wrote: python own-model.py FOLDER predictions.csv"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

folder = Path(sys.argv[1])
X, y = np.load(folder / "signals.npy"), np.load(folder / "labels.npy")
classes = np.array(json.loads((folder / "windows.json").read_text(encoding="utf-8"))["classes"])
features = np.log(X.var(axis=2) + 1e-9)

parts = []
for (repeat, fold), rows in pd.read_csv(folder / "splits.csv").groupby(["repeat", "fold"]):
    train, test = (rows["sample"][chosen].to_numpy() for chosen in (rows.role != "test", rows.role == "test"))
    model = RandomForestClassifier(random_state=0).fit(features[train], y[train])
    p = np.zeros((len(test), len(classes)))
    p[:, model.classes_] = model.predict_proba(features[test])
    part = pd.DataFrame(p, columns=[f"p_{name}" for name in classes])
    parts.append(part.assign(sample=test, repeat=repeat, fold=fold, truth=classes[y[test]]))
    print(f"Repeat {repeat}, fold {fold}: accuracy {model.score(features[test], y[test]):.4f}")
pd.concat(parts).to_csv(sys.argv[2], index=False)
