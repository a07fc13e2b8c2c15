"""Saves one synthetic study in the many ways of SciPy, hdf5storage, h5py and NumPy, for test/electron/formats/arrays/."""
import base64
import gzip
import json
import tempfile
from pathlib import Path

import h5py
import hdf5storage
import numpy as np
from scipy import io, sparse

N, C, T = 12, 2, 7
X = np.random.default_rng(0).integers(-99, 99, (N, C, T)).astype(float)
CODES = np.arange(N) % 3
NAMES = np.array(["rest", "left hand", "füße"])[CODES]
SUBJECTS = np.arange(N) // 4 + 1
files = {}


def keep(name, write, **expected):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write(str(path))
        files[name] = {"bytes": base64.b64encode(path.read_bytes()).decode(), **expected}


def mat(name, variables, labels="codes", **options):
    keep(f"{name}.mat", lambda path: io.savemat(path, variables, **options), labels=labels)


def mat73(name, variables, labels="codes", **options):
    write = lambda path: hdf5storage.savemat(path, variables, store_python_metadata=False, **options)
    keep(f"{name}-7.3.mat", write, labels=labels)


def both(name, variables, labels="codes"):
    mat(name, variables, labels, do_compression=True)
    mat73(name, variables, labels)


def h5(labels="codes", **options):
    def save(fill):
        def write(path):
            with h5py.File(path, "w", **options) as file:
                fill(file)

        keep(f"{fill.__name__}.h5", write, labels=labels)

    return save


def cells(items):
    array = np.empty((1, len(items)), object)
    for index, item in enumerate(items):
        array[0, index] = item
    return array


def struct_array(**fields):
    array = np.empty((1, N), [(name, object) for name in fields])
    for index in range(N):
        array[0, index] = tuple(values[index] for values in fields.values())
    return array


beside = {"y": CODES, "subject": SUBJECTS}
mat("plain", {"X": X, **beside})
mat("columns", {"X": X.astype("f4"), **beside}, oned_as="column")
mat("char-matrix", {"X": X.astype("i2"), "labels": NAMES, "subject": SUBJECTS}, "names")
both("channels-time-trials", {"data": X.transpose(1, 2, 0), **beside})
both("time-channels-trials", {"data": X.transpose(2, 1, 0), **beside})
both("channels-trials-time", {"data": X.transpose(1, 0, 2).astype("i8"), **beside})
both("cell-labels", {"X": X, "labels": cells([str(name) for name in NAMES]), "subject": SUBJECTS}, "names")
both("one-hot", {"X": X, "Y": np.eye(3, dtype=bool)[CODES], "subject": SUBJECTS}, "from 1")
both("one-hot-rows", {"X": X, "targets": np.eye(3)[CODES].T, "subject": SUBJECTS}, "from 1")
both("odd-names", {"stuff": X, "which": CODES, "subj": SUBJECTS, "note": "synthetic", "gain": np.arange(5.0)})
both("nested", {"study": {"eeg": {"epochs": X}, "info": beside}})
both("cell-trials", {"trials": cells(list(X)), **beside})
both("cell-trials-time-first", {"trials": cells([trial.T for trial in X]), **beside})
both("struct-array", {"trials": struct_array(signal=X, label=[str(name) for name in NAMES], subject=SUBJECTS)}, "names")
both("cell-for-each-subject", {"X": cells(np.split(X, 3)), "y": cells(np.split(CODES, 3))})
both("channel-labels", {"data": X.transpose(1, 2, 0), "labels": cells(["C3", "C4"]), **beside})
mat("beside-unreadable", {"X": X, **beside, "s": sparse.eye(3).tocsc(), "z": np.array([1j, 2])})
mat73("chunked", {"data": X.transpose(1, 2, 0), **beside}, compress_size_threshold=0)


@h5()
def plain(file):
    file.update({"X": X, **beside})


@h5(libver="latest", userblock_size=512)
def chunked(file):
    file.create_dataset("X", data=X.astype(">f4"), chunks=(5, 1, 3), compression="gzip", shuffle=True, fletcher32=True)
    file.update(beside)


@h5()
def half_floats_time_first(file):
    file.update({"data": X.transpose(0, 2, 1).astype("f2"), **beside})


@h5("names")
def strings(file):
    file.update({"a/signals": X, "a/subjects": SUBJECTS.astype("S")})
    file.create_dataset("a/labels", data=list(map(str, NAMES)), dtype=h5py.string_dtype())


@h5("names")
def fixed_strings(file):
    file.update({"X": X, "labels": np.char.encode(NAMES, "utf-8"), "subject": SUBJECTS})


@h5("names")
def enum(file):
    file.update({"X": X, "subject": SUBJECTS})
    file.create_dataset("y", data=CODES, dtype=h5py.enum_dtype({str(NAMES[code]): code for code in range(3)}, "i1"))


@h5()
def compound(file):
    file.update({"X": X, "meta": np.rec.fromarrays([CODES, SUBJECTS.astype("S2")], names="label,subject")})


@h5()
def attributes(file):
    file["X"] = X
    file["X"].attrs.update(beside)


@h5()
def dataset_for_each_trial(file):
    for index in range(N):
        file[f"trials/t{index}"] = X[index]
        file[f"trials/t{index}"].attrs.update({"label": CODES[index], "subject": SUBJECTS[index]})


@h5()
def group_for_each_trial(file):
    for index in range(N):
        file.update({f"{index}/eeg": X[index], f"{index}/label": CODES[index], f"{index}/subject": SUBJECTS[index]})


@h5()
def group_for_each_subject(file):
    for subject in (1, 2, 3):
        file.update({f"{subject}/X": X[SUBJECTS == subject], f"{subject}/y": CODES[SUBJECTS == subject]})


@h5()
def train_and_test(file):
    file.update({"train/x": X, "train/y": CODES, "train/subject": SUBJECTS, "test/x": X[:3] + 1, "test/y": CODES[:3]})


@h5()
def links(file):
    file.update({"X": X, **beside, "out": h5py.ExternalLink("b.h5", "x"), "nowhere": h5py.SoftLink("/none")})
    file["loop/again"] = file.create_group("loop")


def npz(name, labels="codes", **arrays):
    keep(f"{name}.npz", lambda path: np.savez_compressed(path, **arrays), labels=labels)


npz("trials-last", data=X.transpose(1, 2, 0), **beside)
npz("one-hot", X=X, y=np.eye(3)[CODES], subject=SUBJECTS)
npz("odd-names", stuff=np.asfortranarray(X), which=CODES, subj=SUBJECTS, pickled=np.array([{}]))


def refused(name, fill, cause):
    def write(path):
        with h5py.File(path, "w") as file:
            file["y"] = CODES
            fill(file, Path(path).parent)

    keep(f"{name}.h5", write, refusal=cause)


def virtual(file, _):
    layout = h5py.VirtualLayout(X.shape, "f8")
    layout[:] = h5py.VirtualSource("b.h5", "x", X.shape)
    file.create_virtual_dataset("X", layout)


def external(file, _):
    file.create_dataset("X", X.shape, "f8", external=[("b.bin", 0, X.nbytes)])


refused("virtual", virtual, "virtual dataset")
refused("external", external, "in another file")
refused("link", lambda file, _: file.update({"X": h5py.ExternalLink("b.h5", "x")}), "a link to another file")
refused("lzf", lambda file, _: file.create_dataset("X", data=X, compression="lzf"), "compressed with LZF")
refused("complex", lambda file, _: file.update({"X": X * 1j}), "complex numbers")
refused("unwritten", lambda file, _: file.create_dataset("X", (N, 8, 2**21), "f8", chunks=True), "cannot hold")

labels = {"codes": CODES.astype(str), "from 1": (CODES + 1).astype(str), "names": NAMES}
expected = {
    "values": X.ravel().tolist(),
    "subjects": SUBJECTS.astype(str).tolist(),
    "labels": {name: own.tolist() for name, own in labels.items()},
    "files": files,
}
Path(__file__).with_name("arrays.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
