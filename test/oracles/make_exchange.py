"""Writes exchange.json: scikit-learn's figures for synthetic predictions, and event files with what TensorBoard reads."""

import base64
import json
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

import numpy as np
import tensorboard.summary
from sklearn import calibration, metrics
from tensorboard_scalars import scalars_in
from torch.utils.tensorboard import SummaryWriter


def analysis(truth, predicted, probabilities, groups):
    classes = range(probabilities.shape[1])
    confidence, right = probabilities[np.arange(len(truth)), predicted], truth == predicted
    accuracy, mean_confidence = calibration.calibration_curve(right, confidence, n_bins=10)
    roc = [metrics.roc_curve(truth == label, probabilities[:, label], drop_intermediate=False) for label in classes]
    return {
        "confusion": metrics.confusion_matrix(truth, predicted).tolist(),
        "loss": metrics.log_loss(truth, probabilities),
        "auc": [metrics.roc_auc_score(truth == label, probabilities[:, label]) for label in classes],
        "roc": np.stack(roc[0][:2], 1).tolist(),
        "calibration": np.stack([mean_confidence, accuracy], 1).tolist(),
        "groups": [metrics.f1_score(truth[groups == group], predicted[groups == group], average="macro") for group in range(5)],
    }


def prediction_case():
    """For the 120 samples of sines() in test/support/data.ts. Sixty-fourths are exact in float32, and tie often."""
    random, samples = np.random.default_rng(0), np.arange(120)
    truth, groups = samples % 3, samples // 3 % 5
    shares = random.dirichlet([1, 1, 1], 120) + 0.4 * np.eye(3)[truth]
    counts = 1 + np.array([random.multinomial(61, row / row.sum()) for row in shares])
    probabilities, predicted = counts / 64, counts.argmax(1)
    merged = np.stack([probabilities[:, 0] + probabilities[:, 2], probabilities[:, 1]], 1)
    return {
        "sixtyFourths": counts.tolist(),
        "plain": analysis(truth, predicted, probabilities, groups),
        "merged": analysis(truth % 2, predicted % 2, merged, groups),
    }


def write_as_pytorch(folder):
    with SummaryWriter(folder) as writer:
        for step in range(6):
            writer.add_scalar("Loss/train", 1 / (step + 1), step)
            writer.add_scalar("new style", step * 0.1, step, new_style=True, double_precision=step % 2 == 1)
            writer.add_scalar("no step", step)
        writer.add_scalar("Loss/train", float("nan"), 6)
        writer.add_histogram("weights", np.arange(3.0), 0, bins=2)
        writer.add_text("note", "synthetic")


def write_as_tensors(folder):
    writer = tensorboard.summary.Writer(folder)
    for step in range(4):
        writer.add_scalar("epoch_accuracy", 0.5 + step / 9, step)
    writer.close()


def event_case(write):
    with tempfile.TemporaryDirectory() as folder:
        write(folder)
        (file,) = Path(folder).iterdir()
        return {"file": base64.b64encode(file.read_bytes()).decode(), "scalars": scalars_in(folder)}


expected = {"predictions": prediction_case(), "pytorch": event_case(write_as_pytorch), "tensors": event_case(write_as_tensors)}
Path(__file__).with_name("exchange.json").write_text(json.dumps(expected))
