"""Writes signals.json with SciPy, PyWavelets, NumPy, PyTorch and torchvision. The tests read that file and need no Python."""

import base64
import io
import json
import sys
from pathlib import Path

sys.dont_write_bytecode = True

import numpy as np
import pywt
import torch
from scipy import signal
from torch_zoo import ZOO, Dann


def pattern(name, count):
    """As in test/support/models.ts."""
    index = np.arange(count, dtype=np.int64) % 100003
    return ((index * index * 31 + index * 7919 + sum(name.encode()) * 613) % 10007) / 5003.5 - 1


def short(values):
    return [float(f"{value:.7g}") for value in np.ravel(values)]


LENGTH, RATE = 150, 100
x = pattern("signal", LENGTH).astype(np.float32).astype(float)


def filtered(method, bands, stop):
    if method == "fft":
        inside = np.zeros(LENGTH, bool)
        for low, high in (np.reshape(bands, (-1, 2)) * LENGTH / RATE).astype(int):
            inside[low:high] = inside[LENGTH - high : LENGTH - low] = True
        return np.fft.ifft(np.fft.fft(x) * (inside != stop)).real
    edges = [edge for edge in bands if 0 < edge < RATE / 2]
    passes_zero = (bands[0] == 0) != stop
    if method == "fir":
        return signal.lfilter(signal.firwin(101, edges, pass_zero=passes_zero, fs=RATE), 1, x)
    if len(edges) == 1:
        return signal.sosfilt(signal.butter(3, edges[0], "low" if passes_zero else "high", fs=RATE, output="sos"), x)
    kind = "bandstop" if stop else "bandpass"
    return signal.sosfilt(np.vstack([signal.butter(3, pair, kind, fs=RATE, output="sos") for pair in np.reshape(edges, (-1, 2))]), x)


def stft(size, hop, log):
    picture = np.abs(signal.stft(x, nperseg=size, noverlap=size - hop)[2])
    if not log:
        return picture
    h = len(picture)
    at = np.floor(0.1 * h + np.arange(h + 1) * (0.9 * h - 1) / h)
    edges = np.trunc(h * np.log((1 + at) / (1 + 0.1 * h)) / np.log((1 + h) / (1 + 0.1 * h))).astype(int).clip(0)
    edges[0], edges[-1] = 0, h
    return np.repeat(np.log1p(picture), np.diff(edges), axis=0)


def cwt(scales):
    magnitudes = np.abs(pywt.cwt(x, 2 * pywt.central_frequency("cgau8") * scales / np.arange(scales, 1, -1), "cgau8", precision=12)[0])
    return np.repeat(magnitudes, scales - 1, axis=1).reshape(scales - 1, scales - 1, LENGTH).mean(2)


def steps():
    for method in ("fft", "fir", "iir"):
        for bands, stop in [([5, 20], False), ([5, 20], True), ([0, 12], False), ([12, 50], False), ([8, 12, 28, 32], True)]:
            yield {"kind": "filter", "method": method, "bands": bands, "isStop": stop, "rate": RATE}, filtered(method, bands, stop)
    for name, keep in [("haar", [1, 0, 1]), ("db4", [0, 1, 1, 1, 1, 0]), ("sym5", [1, 1, 0, 0]), ("db10", [1, 0, 0, 0, 0, 1])]:
        bands = pywt.wavedec(x, name, level=len(keep) - 1)
        yield {"kind": "wavelet", "name": name, "keep": keep}, pywt.waverec([band * kept for band, kept in zip(bands, keep)], name)[:LENGTH]
    for size, hop, log in [(16, 4, False), (20, 7, False), (32, 16, True)]:
        yield {"kind": "stft", "size": size, "hop": hop, "isLog": log}, stft(size, hop, log)
    yield {"kind": "cwt", "scales": 16}, cwt(16)
    low, high = np.sort(x)[[int(0.05 * LENGTH), int(0.95 * LENGTH)]]
    yield {"kind": "5_95"}, (x - (low + high) / 2) / ((high - low) / 2)
    yield {"kind": "maxmin"}, (x - x.mean()) / np.abs(x).max()
    yield {"kind": "crop", "length": 135}, x[7:142]
    yield {"kind": "decimate", "every": 4}, x[::4]


def set_weights(model):
    """From each weight's size alone, so that the layers' names need not agree with Foldwise's."""

    def values(count, fan_in=None):
        own = pattern(str(count), count)
        return torch.tensor((own * np.sqrt(3 / fan_in) if fan_in else 0.2 * own).astype(np.float32)).double()

    for layer in model.modules():
        if isinstance(layer, torch.nn.LSTM):
            for own, state, *biases in layer.all_weights:
                rows = own.shape[1] + state.shape[1]
                kernel = values(rows * len(own), rows).reshape(rows, -1).T
                own.data, state.data = kernel[:, : own.shape[1]].contiguous(), kernel[:, own.shape[1] :].contiguous()
                for bias in biases:
                    bias.data = values(bias.numel())
            continue
        for name, weight in layer.named_parameters(recurse=False):
            if weight.dim() == 1:
                weight.data = values(weight.numel()) + (name == "weight")
            else:
                order = [*range(2, weight.dim()), 1, 0]
                ours = values(weight.numel(), weight[0].numel()).reshape([weight.shape[axis] for axis in order])
                weight.data = ours.permute(*np.argsort(order)).contiguous()


def model_case(name, shape, task="classify"):
    size, classes = 4, 3
    model = (Dann if task == "adapt" else ZOO[name])(shape, classes).double()
    set_weights(model)
    samples = torch.tensor(pattern("signal", size * np.prod(shape)).astype(np.float32)).double().reshape(size, *shape)
    output = model(samples, torch.arange(size) % classes) if task == "adapt" else model(samples)
    if task == "classify":
        output = torch.nn.functional.cross_entropy(output, torch.arange(size) % classes)
    loss = (output - samples).square().mean() if task == "autoencode" else output
    loss.backward()
    return {
        "name": name,
        "task": task,
        "shape": shape,
        "parameters": sum(weight.numel() for weight in model.parameters()),
        "loss": loss.item(),
        "gradientNorm": torch.cat([weight.grad.flatten() for weight in model.parameters()]).norm().item(),
    }


def npz(save, **arrays):
    buffer = io.BytesIO()
    save(buffer, **arrays)
    return base64.b64encode(buffer.getvalue()).decode()


images = np.arange(4 * 2 * 2 * 3).reshape(4, 2, 2, 3)
expected = {
    "steps": [{"step": step, "values": short(values)} for step, values in steps()],
    "resampled": [
        {"from": old, "to": new, "values": short(signal.resample_poly(x + 37, new, old, padtype="mean"))}
        for old, new in [(100, 64), (100, 250), (512, 128)]
    ],
    "models": [
        model_case("lstm", [2, 230]),
        model_case("eegnet", [3, 70]),
        model_case("shallow_convnet", [3, 140]),
        model_case("inception_time", [2, 50]),
        model_case("cnn_1d", [2, 240]),
        model_case("autoencoder", [2, 20], "autoencode"),
        model_case("dann_base", [1, 20, 16], "adapt"),
        *[model_case(name, [3, 70, 60]) for name in ("resnet18", "resnet50", "mobilenet_v2", "densenet121", "squeezenet")],
    ],
    "npz": {
        "plain": npz(np.savez, signals=images.astype("f4"), labels=["a", "b", "a", "b"], subjects=[7, 7, 8, 8]),
        "compressed, in Fortran order": npz(np.savez_compressed, X=np.asfortranarray(images), y=["a", "b", "a", "b"], groups=[7, 7, 8, 8]),
    },
}
Path(__file__).with_name("signals.json").write_text(json.dumps(expected))
