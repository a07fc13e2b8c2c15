"""Small synthetic recordings of every kind, with what MNE and wfdb read in them. Writes recordings.json.gz."""
import base64
import gzip
import json
import tempfile
from pathlib import Path

import hdf5storage
import mne
import numpy as np
import pybv
import scipy.io
import wfdb

mne.set_log_level("error")
random = np.random.default_rng(0)
cases = {}


def keep(name, folder, path, rows, rates, events=None, **more):
    files = {file.name: base64.b64encode(file.read_bytes()).decode() for file in sorted(folder.iterdir())}
    rows = [[None if np.isnan(value) else float(np.float32(value)) for value in row] for row in rows]
    cases[name] = dict(files=files, path=path, rows=rows, rates=rates, events=events, **more)


def fresh():
    return Path(tempfile.mkdtemp())


def keep_record(name, folder, events=None):
    record = wfdb.rdrecord(str(folder / "a"), smooth_frames=False)
    keep(name, folder, "a.hea", record.e_p_signal, [record.fs * count for count in record.samps_per_frame], events)


def keep_raw(name, folder, path, raw, events=None):
    if events is None:
        events = [[own["onset"], own["description"].split("/")[-1]] for own in raw.annotations]
    keep(name, folder, path, 1e6 * raw.get_data(), [raw.info["sfreq"]] * len(raw.ch_names), events)


def noise(count, format):
    data = random.integers(0, 256, count, dtype=np.uint8)
    # The bits that these formats do not use are zero.
    if format == "310":
        data[::2] &= 0xFE
    if format == "311":
        data[3::4] &= 0x3F
    return data.tobytes()


for format in "8 16 24 32 61 80 160 212 310 311".split():
    folder = fresh()
    (folder / "a.dat").write_bytes(noise(240, format))
    scales = ["0 12 7 3", "12.5(-4)/uV 12 0 -9", "-3e2/mmHg 10 2 0"]
    (folder / "a.hea").write_text("a 3 128 19\n" + "".join(f"a.dat {format} {scale} 0 0 s{at}\n" for at, scale in enumerate(scales)))
    keep_record(f"WFDB in format {format}", folder)

for format in "80 212 16 24 32".split():
    folder = fresh()
    signal = random.normal(size=(11, 1))
    signal[4] = np.nan
    wfdb.wrsamp("a", 62.5, ["mV"], ["I"], p_signal=signal, fmt=[format], write_dir=str(folder))
    keep_record(f"WFDB in format {format}, with a missing value", folder)

for name, lines in {
    "two files, an offset and samples per frame": "a 3 50 10\na.dat 212x4+6 10 12 0 0 0 0 x\na.dat 212+6 10 12 0 0 0 0 y\nb.dat 16x2 3 16 0 0 0 0 z",
    "a skew": "a 2 50 10\na.dat 16 10 12 0 0 0 0 x\na.dat 16:3 10 12 0 0 0 0 y",
    "the shortest header": "a 2\na.dat 16\na.dat 16",
}.items():
    folder = fresh()
    (folder / "a.dat").write_bytes(noise(40 if "skew" in name else 96, ""))
    (folder / "b.dat").write_bytes(noise(40, ""))
    (folder / "a.hea").write_text(lines + "\n")
    keep_record(f"WFDB with {name}", folder)

folder = fresh()
for name, leads in {"s1": ["II", "V"], "s2": ["V"], "s3": ["V", "II"]}.items():
    wfdb.wrsamp(name, 10, ["mV"] * len(leads), leads, p_signal=random.normal(size=(7, len(leads))), fmt=["16"] * len(leads), write_dir=str(folder))
(folder / "layout.hea").write_text("layout 2 10 0\n~ 0 1/mV 16 0 0 0 0 II\n~ 0 1/mV 16 0 0 0 0 V\n")
(folder / "a.hea").write_text("a/5 2 10 26\nlayout 0\ns1 7\ns2 7\n~ 5\ns3 7\n")
keep("WFDB in segments", folder, "a.hea", wfdb.rdrecord(str(folder / "a")).p_signal.T, [10, 10])

folder = fresh()
wfdb.wrsamp("a", 100, ["mV"], ["I"], p_signal=random.normal(size=(8, 1)), fmt=["16"], write_dir=str(folder))
wfdb.wrann(
    "a", "atr", np.array([3, 70, 1500, 200_000, 200_001]), ["N", "V", "z", "/", "A"], fs=250, write_dir=str(folder),
    subtype=np.array([0, 2, 0, 0, 1]), chan=np.array([0, 1, 1, 0, 0]), num=np.array([0, 0, 5, 5, 0]),
    aux_note=["", "odd", "even", "", ""], custom_labels=[(42, "z", "made up")],
)
read = wfdb.rdann(str(folder / "a"), "atr")
keep_record("WFDB with every field of an annotation", folder, [[time / read.fs, symbol] for time, symbol in zip(read.sample, read.symbol)])

NAMES = ["Fz", "Cz", "Pz"]
volts = 2e-5 * random.normal(size=(3, 60))
for format in ["binary_float32", "binary_int16"]:
    folder = fresh()
    pybv.write_brainvision(
        data=volts, sfreq=300, ch_names=NAMES, fname_base="a", folder_out=folder, events=np.array([[0, 1], [17, 120]]),
        resolution=np.array([0.1, 0.5, 0.01]), fmt=format,
    )
    keep_raw(f"BrainVision by pybv, {format}", folder, "a.vhdr", mne.io.read_raw_brainvision(folder / "a.vhdr"))

raw = mne.io.RawArray(volts, mne.create_info(NAMES, 20, "eeg"))
raw.set_annotations(mne.Annotations([0.5, 1.26], [0, 1], ["left", "right"]))
folder = fresh()
raw.export(folder / "a.set")
keep_raw("EEGLAB by MNE", folder, "a.set", mne.io.read_raw_eeglab(folder / "a.set", preload=True))

events = np.array([[("left", 11.0), (7.0, 26.25)]], dtype=[("type", "O"), ("latency", "O")])
chanlocs = np.array([[(name,) for name in NAMES]], dtype=[("labels", "O")])
fields = dict(nbchan=3.0, trials=1.0, pnts=60.0, srate=20.0, xmin=0.0, data=1e6 * volts, chanlocs=chanlocs, event=events)
expected = [[0.5, "left"], [25.25 / 20, "7"]]
for name, save in {
    "doubles, compressed": lambda path: scipy.io.savemat(path, {"EEG": fields}, do_compression=True),
    "version 7.3": lambda path: hdf5storage.savemat(str(path), {"EEG": fields}, appendmat=False, store_python_metadata=False),
}.items():
    folder = fresh()
    save(folder / "a.set")
    keep(f"EEGLAB, {name}", folder, "a.set", 1e6 * volts, [20] * 3, expected)

folder = fresh()
scipy.io.savemat(folder / "a.set", {**fields, "data": "a.fdt"})
(1e6 * volts).T.astype("<f4").tofile(folder / "a.fdt")
keep_raw("EEGLAB with a .fdt", folder, "a.set", mne.io.read_raw_eeglab(folder / "a.set", preload=True), expected)

folder = fresh()
onsets = np.array([[5, 0, 1], [15, 0, 2], [25, 0, 2], [35, 0, 1], [45, 0, 2]])
epochs = mne.Epochs(raw.copy().set_annotations(None), onsets, dict(left=1, right=2), -0.1, 0.25, baseline=None, preload=True)
epochs.drop([1]).export(folder / "a.set")
read = mne.io.read_epochs_eeglab(folder / "a.set")
labels = [{code: label for label, code in read.event_id.items()}[code] for code in read.events[:, 2]]
keep("EEGLAB epochs by MNE, one of them dropped", folder, "a.set", 1e6 * read.get_data().reshape(4, -1), [20] * 3, labels=labels)

Path(__file__).with_name("recordings.json.gz").write_bytes(gzip.compress(json.dumps(cases).encode(), mtime=0))
