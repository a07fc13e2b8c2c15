"""Writes alignment.json: python make_alignment.py, with NumPy, SciPy, scikit-learn and pyRiemann."""

import json
from pathlib import Path

import numpy as np
import pyriemann
from pyriemann.estimation import Covariances
from pyriemann.geometry.base import invsqrtm
from pyriemann.geometry.mean import mean_euclid, mean_riemann
from scipy.signal import butter, sosfilt
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(0)
SAMPLES, CHANNELS, LENGTH, RATE = 6, 3, 16, 100

# Two synthetic subjects, whose samples take turns, each with a mixing and an offset of their own.
subjects = [
    (random.normal(size=(CHANNELS, CHANNELS)) @ random.normal(size=(SAMPLES, CHANNELS, LENGTH)) * gain + offset)
    * random.uniform(0.5, 2, size=(SAMPLES, 1, 1))
    for gain, offset in [(1, 0.3), (30, -8)]
]
signals = np.stack(subjects, axis=1).reshape(-1, CHANNELS, LENGTH).round(2)


def centred(x):
    return x - x.mean(axis=(0, 2), keepdims=True)


def standardize(x):
    points = StandardScaler().fit_transform(x.transpose(0, 2, 1).reshape(-1, CHANNELS))
    return points.reshape(len(x), LENGTH, CHANNELS).transpose(0, 2, 1)


def with_ridge(covariance):
    return covariance + 1e-6 * np.trace(covariance) / CHANNELS * np.eye(CHANNELS)


def euclidean(x):
    return invsqrtm(with_ridge(mean_euclid(Covariances("scm", assume_centered=True).transform(x)))) @ x


def recentred(x):
    return invsqrtm(mean_riemann(np.array([with_ridge(own) for own in Covariances("scm").transform(x)]))) @ x


def short(x):
    """The same values as 8 channels of 6 points, whose covariances are singular."""
    samples = centred(x.reshape(len(x), 8, 6))
    return (invsqrtm(mean_riemann(Covariances("oas").transform(samples))) @ samples).reshape(x.shape)


def filtered(x):
    return sosfilt(butter(3, [8, 30], "bandpass", fs=RATE, output="sos"), centred(x))


def by_subject(align):
    aligned = np.empty_like(signals)
    for subject in range(2):
        aligned[subject::2] = align(signals[subject::2])
    return aligned.round(5).ravel().tolist()


expected = {
    "pyriemann": pyriemann.__version__,
    "shape": signals.shape,
    "signals": signals.ravel().tolist(),
    "standardize": by_subject(standardize),
    "perFeature": by_subject(lambda x: StandardScaler().fit_transform(x.reshape(len(x), -1)).reshape(x.shape)),
    "euclidean": by_subject(euclidean),
    "riemannian": by_subject(lambda x: recentred(centred(x))),
    "short": by_subject(short),
    "filtered": by_subject(lambda x: recentred(filtered(x))),
}
Path(__file__).with_name("alignment.json").write_text(json.dumps(expected) + "\n")
