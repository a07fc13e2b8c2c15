"""Foldwise's classifiers written again in PyTorch, with the same layer names, as an oracle and a speed baseline."""

import torch
from torch import nn
from torch.nn import functional as F


class NormedConv(nn.Module):
    def __init__(self, channels, filters, size, stride=1):
        super().__init__()
        padding = "same" if stride == 1 else (size - 1) // 2
        self.conv = nn.Conv1d(channels, filters, size, stride, padding, bias=False)
        self.norm = nn.BatchNorm1d(filters)

    def forward(self, x):
        return self.norm(self.conv(x))


class Residual(nn.Module):
    def __init__(self, channels, filters, size, stride):
        super().__init__()
        self.first = NormedConv(channels, filters, size, stride)
        self.second = NormedConv(filters, filters, size)
        self.shortcut = nn.Identity() if stride == 1 else NormedConv(channels, filters, 1, stride)

    def forward(self, x):
        return F.relu(self.second(F.relu(self.first(x))) + self.shortcut(x))


class Branch(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.block1 = Residual(64, 64, size, 1)
        self.block2 = Residual(64, 128, size, 2)
        self.block3 = Residual(128, 256, size, 2)

    def forward(self, x):
        return self.block3(self.block2(self.block1(x))).mean(-1).flatten(1)


class Mlp(nn.Module):
    def __init__(self, channels, length, classes):
        super().__init__()
        self.hidden1 = nn.Linear(channels * length, 128)
        self.hidden2 = nn.Linear(128, 64)
        self.hidden3 = nn.Linear(64, 64)
        self.head = nn.Linear(64, classes)

    def forward(self, x):
        x = x.flatten(1)
        for layer in (self.hidden1, self.hidden2, self.hidden3):
            x = torch.tanh(layer(x))
        return self.head(x)


class Fcn(nn.Module):
    def __init__(self, channels, length, classes):
        super().__init__()
        self.block1 = NormedConv(channels, 128, 8)
        self.block2 = NormedConv(128, 256, 5)
        self.block3 = NormedConv(256, 128, 3)
        self.head = nn.Linear(128, classes)

    def forward(self, x):
        for block in (self.block1, self.block2, self.block3):
            x = F.relu(block(x))
        return self.head(x.mean(-1).flatten(1))


class MicroMultiScaleResnet(nn.Module):
    def __init__(self, channels, length, classes):
        super().__init__()
        self.stem, self.pool = NormedConv(channels, 64, 7, 2), nn.MaxPool1d(3, 2, 1)
        self.branch3, self.branch5, self.branch7 = Branch(3), Branch(5), Branch(7)
        self.head = nn.Linear(768, classes)

    def forward(self, x):
        x = self.pool(F.relu(self.stem(x)))
        return self.head(torch.cat([self.branch3(x), self.branch5(x), self.branch7(x)], 1))


MODELS = {"mlp": Mlp, "fcn": Fcn, "micro_multi_scale_resnet_1d": MicroMultiScaleResnet}
