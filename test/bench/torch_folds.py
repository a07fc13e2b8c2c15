"""An ordinary script: cross-validates fcn by subject, one fold after the other, and prints the mean accuracy."""

import json
import sys
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "oracles"))
warnings.filterwarnings("ignore", message="Using padding='same'")

import numpy as np
import torch
from sklearn.model_selection import GroupKFold
from torch.nn import functional as F
from torch_layouts import channels_last
from torch_models import Fcn

job = json.loads(sys.argv[1])
torch.set_num_threads(job["threads"])
signals, labels, subjects = [np.load(Path(job["path"]) / f"{name}.npy") for name in ("signals", "labels", "domains")]
signals, labels, scores = torch.from_numpy(signals).float(), torch.from_numpy(labels).long(), []

for fold, (train, test) in enumerate(GroupKFold(job["folds"]).split(signals, labels, subjects)):
    train, test = torch.from_numpy(train), torch.from_numpy(test)
    x = (signals - signals[train].mean((0, 2), keepdim=True)) / signals[train].std((0, 2), keepdim=True)
    model = Fcn(*x.shape[1:], int(labels.max()) + 1)
    if job["isLast"]:
        model, x = channels_last(model, x)
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3, fused=True)
    for _ in range(job["epochs"]):
        for rows in train[torch.randperm(len(train))].split(job["batch"]):
            optimizer.zero_grad()
            F.cross_entropy(model(x[rows]), labels[rows]).backward()
            optimizer.step()
    model.eval()
    with torch.inference_mode():
        predicted = torch.cat([model(x[rows]).argmax(1) for rows in test.split(job["batch"])])
    scores.append((predicted == labels[test]).float().mean().item())
    torch.save(model.state_dict(), Path(job["out"]) / f"fold{fold}.pt")
print(json.dumps({"accuracy": sum(scores) / len(scores)}))
