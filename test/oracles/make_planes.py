"""Writes planes.json: the 2D U-Nets' losses and gradients from PyTorch, and distances between outlines from SciPy."""

import json
import sys
from pathlib import Path

sys.dont_write_bytecode = True

import numpy as np
import torch
from scipy import ndimage
from torch import nn
from torch.nn import functional as F
from torch_unets import ACTIVATIONS, loss_of

SIZE, CHANNELS, CLASSES, PATCH, WIDTHS = 2, 2, 3, (14, 11), [4, 16, 12]
MODELS = [
    ("unet2d", "cgr", "classes", ["cross-entropy", "dice"]),
    ("unet2d", "cbr", "classes", ["generalised-dice", "cross-entropy"]),
    ("unet2d", "cl", "channels", ["bce", "dice"]),
    ("residual_unet2d", "cge", "classes", ["bce"]),
    ("residual_unet2d", "cbe", "values", ["mse"]),
]


def pattern(name, count):
    """As in test/support/models.ts."""
    index = np.arange(count) % 100003
    return (index * index * 31 + index * 7919 + 613 * sum(name.encode())) % 10007 / 5003.5 - 1


def unit(before, after, order):
    layers = nn.Sequential()
    layers.add_module("conv", nn.Conv2d(before, after, 3, padding=1, bias=not set(order) & set("gb")))
    for letter in order[1:]:
        if letter == "g":
            layers.add_module("norm", nn.GroupNorm(max(count for count in range(1, 9) if after % count == 0), after))
        elif letter == "b":
            layers.add_module("norm", nn.BatchNorm2d(after))
        else:
            layers.add_module("activation", ACTIVATIONS[letter]())
    return layers


class Plain(nn.Module):
    def __init__(self, before, after, order, below=0):
        super().__init__()
        self.first, self.second = unit(before + below, after, order), unit(after, after, order)

    def forward(self, x, skip=None):
        if skip is not None:
            x = torch.cat([skip, F.interpolate(x, scale_factor=2)], 1)
        return self.second(self.first(x))


class Residual(nn.Module):
    def __init__(self, before, after, order, below=0):
        super().__init__()
        if below:
            self.rise = nn.ConvTranspose2d(below, after, 2, stride=2)
        self.first, self.second, self.third = unit(before, after, order), unit(after, after, order), unit(after, after, order[:-1])
        self.activation = ACTIVATIONS[order[-1]]()

    def forward(self, x, skip=None):
        start = self.first(x if skip is None else self.rise(x) + skip)
        return self.activation(start + self.third(self.second(start)))


class Unet(nn.Module):
    def __init__(self, name, order):
        super().__init__()
        block = {"unet2d": Plain, "residual_unet2d": Residual}[name]
        for level, (before, after) in enumerate(zip([CHANNELS, *WIDTHS], WIDTHS), 1):
            self.add_module(f"down{level}", block(before, after, order))
            if level > 1:
                self.add_module(f"up{level - 1}", block(before, before, order, below=after))
        self.head = nn.Conv2d(WIDTHS[0], CLASSES, 1)

    def forward(self, x):
        height, width = x.shape[2:]
        step = 2 ** (len(WIDTHS) - 1)
        x, skips = F.pad(x, [0, -width % step, 0, -height % step]), []
        for level in range(1, len(WIDTHS) + 1):
            x = getattr(self, f"down{level}")(F.max_pool2d(x, 2) if skips else x)
            skips.append(x)
        for level in range(len(WIDTHS) - 1, 0, -1):
            x = getattr(self, f"up{level}")(x, skips[level - 1])
        return self.head(x[:, :, :height, :width])


def in_our_order(key, values):
    """A view. Our transposed kernel is [input, row, column, output], and the others are [row, column, input, output]."""
    if values.dim() == 1:
        return values
    return values.permute(0, 2, 3, 1) if "rise" in key else values.permute(2, 3, 1, 0)


def trained(name, order, target, losses):
    model, ours = Unet(name, order).double(), {}
    for key, weight in model.named_parameters():
        layer, kind = key.rsplit(".", 1)
        names = dict(weight="scale", bias="offset") if layer.endswith("norm") else dict(weight="kernel", bias="bias")
        own = f"{layer}.{names[kind]}"
        ours[own] = weight
        view = in_our_order(own, weight.data)
        values = torch.tensor(pattern(own, weight.numel())).reshape(view.shape)
        fan_in = view.shape[0] if "rise" in own else np.prod(view.shape[:-1])
        view.copy_(0.2 * values + own.endswith("scale") if weight.dim() == 1 else values / np.sqrt(fan_in))
    pixels = SIZE * int(np.prod(PATCH))
    signal = torch.tensor(pattern("patches", pixels * CHANNELS)).reshape(SIZE, CHANNELS, *PATCH)
    # The losses are written for volumes, so the answer gets a depth of 1.
    truth = torch.eye(CLASSES, dtype=torch.double)[np.arange(pixels) ** 2 % 7 % CLASSES].reshape(SIZE, 1, *PATCH, CLASSES).movedim(-1, 1)
    counts = torch.tensor(np.arange(pixels) % 5 > 0).double().reshape(SIZE, 1, *PATCH)
    weight = counts * torch.tensor(1.5 + pattern("weight", pixels)).reshape(SIZE, 1, *PATCH)
    logits = model(signal)[:, :, None]
    output = logits if target == "values" else logits.sigmoid() if "bce" in losses else logits.softmax(1)
    loss = sum(loss_of(own, logits, output, truth, counts, weight) for own in losses)
    loss.backward()
    flat = {key: in_our_order(key, own.grad).flatten().numpy() for key, own in ours.items()}
    gradients = {key: [float(f"{value:.7g}") for value in (np.linalg.norm(own), own @ pattern("probe", own.size))] for key, own in flat.items()}
    return {"name": name, "order": order, "target": target, "losses": losses, "loss": loss.item(), "gradients": gradients}


def outlines(seed, size=(30, 26), spacing=(0.7, 1.1)):
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.normal(size=size), 2)
    masks = [field > 0, field + 0.8 * ndimage.gaussian_filter(random.normal(size=size), 2) > 0]
    edges = [mask & ~ndimage.binary_erosion(mask) for mask in masks]
    distance = lambda sides: max(np.percentile(ndimage.distance_transform_edt(~other, sides)[own], 95) for own, other in (edges, edges[::-1]))
    truth, predicted = ["".join(str(int(value)) for value in mask.ravel()) for mask in masks]
    return {"size": size, "spacing": spacing, "truth": truth, "predicted": predicted, "inPixels": distance((1, 1)), "inMillimetres": distance(spacing)}


expected = {"models": [trained(*model) for model in MODELS], "outlines": [outlines(seed) for seed in range(3)]}
Path(__file__).with_name("planes.json").write_text(json.dumps(expected))
