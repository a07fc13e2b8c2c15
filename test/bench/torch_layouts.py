"""PyTorch has no channels-last layout for signals, so for that one they become images one row high."""

import torch
from torch import nn


def in_one_row(layer):
    if isinstance(layer, nn.Conv1d):
        padding = layer.padding if layer.padding == "same" else (0, *layer.padding)
        return nn.Conv2d(layer.in_channels, layer.out_channels, (1, *layer.kernel_size), (1, *layer.stride), padding, bias=layer.bias is not None)
    if isinstance(layer, nn.BatchNorm1d):
        return nn.BatchNorm2d(layer.num_features)
    if isinstance(layer, nn.MaxPool1d):
        return nn.MaxPool2d((1, layer.kernel_size), (1, layer.stride), (0, layer.padding))
    for name, child in layer.named_children():
        setattr(layer, name, in_one_row(child))
    return layer


def channels_last(model, samples):
    layout = torch.channels_last_3d if samples.dim() == 5 else torch.channels_last
    if samples.dim() == 3:
        model, samples = in_one_row(model), samples.unsqueeze(2)
    return model.to(memory_format=layout), samples.contiguous(memory_format=layout)
