"""The two U-Nets and the losses of volumes in PyTorch, with Foldwise's names for the weights."""

import torch
from torch import nn
from torch.nn import functional as F

ACTIVATIONS = {"r": lambda: nn.ReLU(inplace=True), "l": lambda: nn.LeakyReLU(0.1, inplace=True), "e": lambda: nn.ELU(inplace=True)}


def unit(before, after, order):
    layers, width = nn.Sequential(), before
    for letter in order:
        if letter == "c":
            layers.add_module("conv", nn.Conv3d(before, after, 3, padding=1, bias=not set(order) & set("gb")))
            width = after
        elif letter == "g":
            layers.add_module("norm", nn.GroupNorm(max(count for count in range(1, 9) if width % count == 0), width))
        elif letter == "b":
            layers.add_module("norm", nn.BatchNorm3d(width))
        else:
            layers.add_module("activation", ACTIVATIONS[letter]())
    return layers


class Plain(nn.Module):
    def __init__(self, before, after, order, below=0):
        super().__init__()
        between = after if below else max(after // 2, before)
        self.first, self.second = unit(before + below, between, order), unit(between, after, order)

    def forward(self, x, skip=None):
        if skip is not None:
            x = torch.cat([skip, F.interpolate(x, scale_factor=2)], 1)
        return self.second(self.first(x))


class Residual(nn.Module):
    def __init__(self, before, after, order, below=0):
        super().__init__()
        if below:
            self.rise = nn.ConvTranspose3d(below, after, 3, stride=2, padding=1, output_padding=1)
        self.first, self.second = unit(before, after, order), unit(after, after, order)
        self.third = unit(after, after, "".join(letter for letter in order if letter not in ACTIVATIONS))
        self.activation = ACTIVATIONS[next(letter for letter in order if letter in ACTIVATIONS)]()

    def forward(self, x, skip=None):
        start = self.first(x if skip is None else self.rise(x) + skip)
        return self.activation(start + self.third(self.second(start)))


class Unet(nn.Module):
    def __init__(self, name, channels, classes, widths, order):
        super().__init__()
        block, self.levels = {"unet3d": Plain, "residual_unet3d": Residual}[name], len(widths)
        for level, (before, after) in enumerate(zip([channels, *widths], widths), 1):
            self.add_module(f"down{level}", block(before, after, order))
            if level > 1:
                self.add_module(f"up{level - 1}", block(before, before, order, below=after))
        self.head = nn.Conv3d(widths[0], classes, 1)

    def forward(self, x):
        depth, height, width = x.shape[2:]
        extra = [-side % 2 ** (self.levels - 1) for side in (width, height, depth)]
        x, skips = F.pad(x, [each for side in extra for each in (0, side)]) if any(extra) else x, []
        for level in range(1, self.levels + 1):
            x = getattr(self, f"down{level}")(F.max_pool3d(x, 2) if skips else x)
            skips.append(x)
        for level in range(self.levels - 1, 0, -1):
            x = getattr(self, f"up{level}")(x, skips[level - 1])
        return self.head(x[:, :, :depth, :height, :width])


def loss_of(name, logits, output, target, counts, weight):
    """`counts` and `weight` have no axis of channels."""
    weighted = lambda by_voxel: (by_voxel * weight).sum() / weight.sum()
    over = lambda values: (values * counts[:, None]).sum((0, 2, 3, 4))
    if name == "cross-entropy":
        return weighted(F.cross_entropy(logits, target.argmax(1), reduction="none"))
    if name == "bce":
        return weighted(F.binary_cross_entropy_with_logits(logits, target, reduction="none").mean(1))
    if name == "dice":
        return 1 - (2 * over(output * target) / over(output + target).clamp(min=1e-5)).mean()
    if name == "generalised-dice":
        rarity = 1 / over(target).square().clamp(min=1)
        return 1 - 2 * (rarity * over(output * target)).sum() / (rarity * over(output + target)).sum().clamp(min=1e-5)
    return weighted({"mse": F.mse_loss, "l1": F.l1_loss}[name](output, target, reduction="none").mean(1))
