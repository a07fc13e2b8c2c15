"""A random forest on a run's own folds: python forest.py splits.csv forest.csv"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

data = pd.read_csv(Path(__file__).with_name("synthetic-pulses.csv"))
signals, labels = data.drop(columns=["rhythm", "volunteer", "age"]), data["rhythm"]

parts = []
for (repeat, fold), rows in pd.read_csv(sys.argv[1]).groupby(["repeat", "fold"]):
    train, test = (rows["sample"][chosen].to_numpy() for chosen in (rows.role != "test", rows.role == "test"))
    model = RandomForestClassifier(random_state=0).fit(signals.iloc[train], labels.iloc[train])
    part = pd.DataFrame(model.predict_proba(signals.iloc[test]), columns=[f"p_{name}" for name in model.classes_])
    parts.append(part.assign(sample=test, repeat=repeat, fold=fold, truth=labels.iloc[test].to_numpy()))
pd.concat(parts).to_csv(sys.argv[2], index=False)
