"""Writes sound.json: synthetic WAV files as libsndfile writes and reads them, and librosa's log-mel spectra.

Needs numpy, soundfile and librosa.
"""
import base64
import io
import json
from pathlib import Path

import librosa
import numpy as np
import soundfile

random = np.random.default_rng(0)


def written(values, container, subtype, endian="FILE"):
    file = io.BytesIO()
    soundfile.write(file, values, 8000, subtype, endian, container)
    return file.getvalue()


def text(content):
    return base64.b64encode(content).decode()


def decoded(content):
    return soundfile.read(io.BytesIO(content), dtype="float32", always_2d=True)[0].T.ravel()


values = random.uniform(-1, 1, (5, 3))
files = {}
for container, endian in [("WAV", "FILE"), ("WAV", "BIG"), ("WAVEX", "FILE"), ("RF64", "FILE")]:
    for subtype in ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"]:
        content = written(values, container, subtype, endian)
        name = "RIFX" if endian == "BIG" else container
        files[f"{name} {subtype}"] = {"file": text(content), "values": text(decoded(content).tobytes())}

# Every byte, in place of the samples.
laws = {}
for subtype in ["ULAW", "ALAW"]:
    content = written(np.zeros(256), "WAV", subtype)[:-256] + bytes(range(256))
    laws[subtype] = (decoded(content) * 32768).astype(int).tolist()

refused = {
    name: text(written(np.zeros(8), container, subtype)[:120])
    for name, container, subtype in [
        ("IMA ADPCM", "WAV", "IMA_ADPCM"),
        ("Microsoft ADPCM", "WAV", "MS_ADPCM"),
        ("GSM 6.10", "WAV", "GSM610"),
        ("G.721 ADPCM", "WAV", "G721_32"),
        ("FLAC", "FLAC", "PCM_16"),
        ("Ogg", "OGG", "VORBIS"),
        ("NIST SPHERE", "NIST", "PCM_16"),
        ("AIFF", "AIFF", "PCM_16"),
        ("Wave64", "W64", "PCM_16"),
    ]
}

time = np.arange(900)
signal = (np.sin(0.0009 * time**2) + 0.05 * random.normal(size=900)).astype("float32")
signal[600:] = 0
spectra = []
for rate, size, hop, bands, highest in [(8000, 256, 80, 40, 4000), (44100, 1024, 441, 64, 16500), (16000, 400, 150, 20, 8000)]:
    power = librosa.feature.melspectrogram(y=signal.astype(float), sr=rate, n_fft=size, hop_length=hop, n_mels=bands, fmax=highest)
    mel = {"rate": rate, "size": size, "hop": hop, "bands": bands, "highest": highest, "floor": 1e-4}
    spectra.append({"mel": mel, "shape": power.shape, "values": text(np.log10(power + mel["floor"]).astype("float32").tobytes())})

expected = {"files": files, "laws": laws, "refused": refused, "signal": text(signal.tobytes()), "spectra": spectra}
Path(__file__).with_name("sound.json").write_text(json.dumps(expected) + "\n")
