"""Writes volumes.json: losses and gradients from PyTorch, and scores of masks from SciPy and scikit-learn."""

import json
import sys
from pathlib import Path

sys.dont_write_bytecode = True

import numpy as np
import torch
from scipy import ndimage
from sklearn import metrics
from torch_unets import Unet, loss_of

SIZE, CHANNELS, CLASSES, PATCH = 2, 2, 3, (6, 8, 7)
MODELS = [
    ("unet3d", "crg", "classes", ["cross-entropy"]),
    ("unet3d", "gcl", "classes", ["dice"]),
    ("unet3d", "cbr", "classes", ["generalised-dice", "cross-entropy"]),
    ("unet3d", "ce", "channels", ["bce", "dice"]),
    ("residual_unet3d", "cge", "classes", ["bce"]),
    ("residual_unet3d", "cbe", "values", ["mse"]),
    ("residual_unet3d", "ce", "values", ["l1"]),
]


def pattern(name, count):
    """As in test/support/models.ts."""
    index = np.arange(count) % 100003
    return (index * index * 31 + index * 7919 + 613 * sum(name.encode())) % 10007 / 5003.5 - 1


def trained(name, order, target, losses):
    model, ours = Unet(name, CHANNELS, CLASSES, [4, 16, 12], order).double(), {}
    for key, weight in model.named_parameters():
        layer, kind = key.rsplit(".", 1)
        own = f"{layer}.{dict(weight='scale', bias='offset')[kind] if layer.endswith('norm') else dict(weight='kernel', bias='bias')[kind]}"
        ours[own] = weight
        values = torch.tensor(pattern(own, weight.numel()))
        if weight.dim() == 1:
            weight.data = 0.2 * values + own.endswith("scale")
        else:
            shape = weight.permute(2, 3, 4, 1, 0).shape
            weight.data = (values.reshape(shape) / np.sqrt(np.prod(shape[:-1]))).permute(4, 3, 0, 1, 2).contiguous()
    voxels = SIZE * int(np.prod(PATCH))
    signal = torch.tensor(pattern("patches", voxels * CHANNELS)).reshape(SIZE, CHANNELS, *PATCH)
    truth = torch.eye(CLASSES, dtype=torch.double)[np.arange(voxels) ** 2 % 7 % CLASSES].reshape(SIZE, *PATCH, CLASSES).movedim(-1, 1)
    counts = torch.tensor(np.arange(voxels) % 5 > 0).double().reshape(SIZE, *PATCH)
    weight = counts * torch.tensor(1.5 + pattern("weight", voxels)).reshape(SIZE, *PATCH)
    logits = model(signal)
    output = logits if target == "values" else logits.sigmoid() if "bce" in losses else logits.softmax(1)
    loss = sum(loss_of(own, logits, output, truth, counts, weight) for own in losses)
    loss.backward()
    flat = lambda values: (values.permute(2, 3, 4, 1, 0) if values.dim() > 1 else values).flatten().numpy()
    gradients = {key: [float(f"{value:.7g}") for value in (np.linalg.norm(flat(own.grad)), flat(own.grad) @ pattern("probe", own.numel()))] for key, own in ours.items()}
    return {"name": name, "order": order, "target": target, "losses": losses, "loss": loss.item(), "gradients": gradients}


def hausdorff95(masks, spacing):
    surfaces = [mask & ~ndimage.binary_erosion(mask) for mask in masks]
    return max(np.percentile(ndimage.distance_transform_edt(~other, spacing)[own], 95) for own, other in (surfaces, surfaces[::-1]))


def average_precision(truth, parts):
    objects, found = np.unique(truth)[1:], np.unique(parts)[1:]
    best = np.array([max(((truth == own) & (parts == other)).sum() / ((truth == own) | (parts == other)).sum() for other in found) for own in objects])
    points = sorted(((best > level).sum() / len(objects), (best > level).sum() / len(found)) for level in (0.5, 0.6, 0.7, 0.8, 0.9))
    recall, precision = np.array([(0, 0), *points, (1, 0)]).T
    return float(np.diff(recall) @ np.maximum.accumulate(precision[::-1])[::-1][1:])


def rand_error(truth, parts):
    inside = truth > 0
    alone = np.where(parts > 0, parts, parts.max() + 1 + np.arange(parts.size).reshape(parts.shape))
    table = metrics.cluster.contingency_matrix(truth[inside], alone[inside]).astype(float)
    return 1 - 2 * np.square(table).sum() / (np.square(table.sum(0)).sum() + np.square(table.sum(1)).sum())


def scored(seed, size=(7, 12, 10), spacing=(2.5, 0.7, 1.1)):
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.normal(size=size), 1)
    fields = [field / field.std(), (field + 0.6 * ndimage.gaussian_filter(random.normal(size=size), 1)) / field.std()]
    truth, predicted = [(own > 0.9) + 2 * (own < -0.7) for own in fields]
    objects, parts = ndimage.label(truth == 1)[0], ndimage.label(predicted == 1)[0]
    digits = lambda mask: "".join(np.base_repr(value, 36) for value in mask.ravel())
    by_class = lambda score: score(truth.ravel(), predicted.ravel(), labels=[1, 2], average=None).tolist()
    return {
        **{"size": size, "spacing": spacing, "truth": digits(truth), "predicted": digits(predicted), "objects": digits(objects)},
        **{"dice": by_class(metrics.f1_score), "iou": by_class(metrics.jaccard_score)},
        "hausdorff95": [hausdorff95([truth == code, predicted == code], spacing) for code in (1, 2)],
        **{"randError": rand_error(objects, parts), "averagePrecision": average_precision(objects, parts)},
    }


source = pattern("resampled", 4 * 5 * 6).reshape(1, 1, 4, 5, 6)
resampled = torch.nn.functional.interpolate(torch.tensor(source), (7, 3, 6), mode="trilinear").flatten()
expected = {"models": [trained(*model) for model in MODELS], "masks": [scored(seed) for seed in range(4)], "resampled": [round(value, 6) for value in resampled.tolist()]}
Path(__file__).with_name("volumes.json").write_text(json.dumps(expected))
