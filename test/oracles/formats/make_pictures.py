"""Small synthetic pictures of every kind, with what Pillow and tifffile read in them. Writes pictures.json.gz."""
import base64
import gzip
import io
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageOps

random = np.random.default_rng(0)
HEIGHT, WIDTH = 11, 19
files = {}


def noise(most, *channels):
    return random.integers(0, most + 1, (HEIGHT, WIDTH, *channels)).astype(np.uint8 if most < 256 else np.uint16)


def scene(height=HEIGHT, width=WIDTH):
    y, x = np.mgrid[:height, :width]
    return np.stack([x * 250 // width, y * 250 // height, 128 + 100 * np.sin(x / 3 + y / 5)], -1).astype(np.uint8)


def planes(array):
    array = np.asarray(array)
    array = array[..., None] if array.ndim == 2 else array
    return [array[..., channel].ravel().astype(float).tolist() for channel in range(array.shape[2])]


def add(name, data, array, white, alpha=False, **more):
    values = planes(array)
    if alpha:
        more["alpha"] = values.pop()
    height, width = np.shape(array)[:2]
    files[name] = dict(data=base64.b64encode(data).decode(), height=height, width=width, white=white, planes=values, **more)


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def by_pillow(name, data, mode, **more):
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    if image.mode == "P":
        more["indices"] = planes(image)[0]
    white = {"1": 1, "I;16": 65535}.get(mode, 255)
    add(name, data, image if mode == image.mode else image.convert(mode), white, mode in ("LA", "RGBA"), **more)


def by_tifffile(name, array, white, alpha=False, channels_first=False, **options):
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, array, **options)
    read = tifffile.imread(io.BytesIO(buffer.getvalue()))
    add(name, buffer.getvalue(), np.moveaxis(read, 0, -1) if channels_first else read, white, alpha)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def packed(row, bits):
    return np.packbits((row.ravel()[:, None] >> np.arange(bits - 1, -1, -1)) & 1).astype(int)


def filtered(array, bits):
    """Takes the five filters in turn."""
    back = max(1, array.shape[2] * bits // 8)
    rows = [packed(row, bits) for row in array]
    for index, row in enumerate(rows):
        b = rows[index - 1] if index else row * 0
        a, c = (np.concatenate([[0] * back, line])[: len(row)] for line in (row, b))
        paeth = np.choose(np.argmin(np.abs(a + b - c - np.stack([a, b, c])), 0), [a, b, c])
        kind = (index + 4) % 5
        yield bytes([kind]) + ((row - [0, a, b, (a + b) // 2, paeth][kind]) % 256).astype(np.uint8).tobytes()


def png(array, bits, kind, interlaced, extra=b""):
    """Pillow writes neither interlaced pictures nor 16-bit colour."""
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    parts = [array[y::down, x::across] for x, y, across, down in adam7] if interlaced else [array]
    data = zlib.compress(b"".join(row for part in parts if part.size for row in filtered(part, bits)))
    header = struct.pack(">IIBBBBB", array.shape[1], array.shape[0], bits, kind, 0, 0, interlaced)
    body = chunk(b"IDAT", data[:9]) + chunk(b"IDAT", data[9:])
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + body + chunk(b"IEND", b"")


for interlaced, how in enumerate(["", "-interlaced"]):
    for kind, name, samples, depths in [(0, "grey", 1, [1, 2, 4, 8, 16]), (2, "rgb", 3, [8, 16]), (4, "grey-alpha", 2, [8, 16]), (6, "rgba", 4, [8, 16])]:
        for bits in depths:
            array = noise(2**bits - 1, samples)
            data = png(array, bits, kind, interlaced)
            # Pillow stretches few bits to 8, and keeps the high byte of 16-bit colour.
            seen = np.asarray(Image.open(io.BytesIO(data))).reshape(HEIGHT, WIDTH, -1)[..., 0]
            first = array[..., 0]
            assert (seen == (first >> 8 if bits == 16 and samples > 1 else first * {2: 85, 4: 17}.get(bits, 1))).all()
            add(f"{name}{bits}{how}.png", data, array, 2**bits - 1, samples % 2 == 0)
    for bits in [1, 2, 4, 8]:
        palette = chunk(b"PLTE", random.bytes(3 * 2**bits))
        by_pillow(f"palette{bits}{how}.png", png(noise(2**bits - 1, 1), bits, 3, interlaced, palette), "RGB")
by_pillow("palette-alpha.png", png(noise(3, 1), 2, 3, 0, chunk(b"PLTE", random.bytes(12)) + chunk(b"tRNS", b"\x00\x80")), "RGBA")
by_pillow("ties.png", png(noise(3, 3) * 2, 8, 2, 0), "RGB")
by_pillow("narrow-interlaced.png", png(noise(255, 3)[:3, :1], 8, 2, 1), "RGB")

colour = Image.fromarray(scene())
by_pillow("animated.png", saved(colour, "PNG", save_all=True, append_images=[ImageOps.invert(colour)]), "RGB")
for name, options in dict(
    baseline={}, full=dict(subsampling=0), half=dict(subsampling=1), progressive=dict(progressive=True),
    restarts=dict(restart_marker_blocks=1), rgb=dict(keep_rgb=True), profile=dict(icc_profile=b"\xff\xd9" * 50),
).items():
    by_pillow(f"{name}.jpg", saved(colour, "JPEG", **options), "RGB")
by_pillow("two-pictures.jpg", saved(colour, "MPO", save_all=True, append_images=[ImageOps.invert(colour)]), "RGB")
by_pillow("stray-bytes.jpg", saved(colour, "JPEG").replace(b"\xff\xda", b"\0\0\0\xff\xff\xda"), "RGB")
by_pillow("grey.jpg", saved(colour.convert("L"), "JPEG"), "L")
by_pillow("grey-progressive.jpg", saved(colour.convert("L"), "JPEG", progressive=True), "L")
inks = Image.fromarray(np.dstack([scene(), scene()[..., 2] // 2]), "CMYK")
by_pillow("cmyk.jpg", saved(inks, "JPEG"), "RGB", tolerance=3)
by_pillow("cmyk-progressive.jpg", saved(inks, "JPEG", progressive=True), "RGB", tolerance=3)
by_pillow("really-png.jpg", saved(colour, "PNG"), "RGB")

for orientation in range(1, 9):
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif.update({274: orientation, 315: "Erika Mustermann"})
    by_pillow(f"turned{orientation}.jpg", saved(colour, "JPEG", exif=exif), "RGB")
    by_pillow(f"turned{orientation}.png", saved(colour, "PNG", exif=exif), "RGB")
    by_pillow(f"turned{orientation}.tif", saved(colour, "TIFF", tiffinfo={274: orientation}), "RGB")

for codec in ["raw", "tiff_lzw", "packbits", "tiff_adobe_deflate"]:
    by_pillow(f"rgb-{codec}.tif", saved(colour, "TIFF", compression=codec), "RGB")
large = Image.fromarray(scene(40, 24))
for mode in ["RGB", "YCbCr", "L"]:
    data = saved(large.convert(mode), "TIFF", compression="jpeg", strip_size=24 * 16)
    by_pillow(f"jpeg-{mode}.tif", data, "L" if mode == "L" else "RGB")
by_pillow("palette.tif", saved(colour.quantize(20), "TIFF"), "RGB")
by_pillow("cmyk.tif", saved(inks, "TIFF"), "RGB", tolerance=1)
by_pillow("rgba.tif", saved(Image.fromarray(noise(255, 4)), "TIFF"), "RGBA")
by_pillow("grey-alpha.tif", saved(Image.fromarray(noise(255, 2)), "TIFF"), "LA")
bilevel = Image.fromarray(noise(1) > 0)
by_pillow("bilevel.tif", saved(bilevel, "TIFF"), "1")
by_pillow("reversed-bits.tif", saved(bilevel, "TIFF", compression="tiff_lzw", tiffinfo={266: 2}), "1")
runs = Image.fromarray(np.repeat(np.repeat(noise(1) > 0, 2, 0), np.arange(WIDTH) % 5 * 7 + 1, 1) ^ (random.random((22, 271)) < 0.01))
for name, codec, tags in [("runs", "tiff_ccitt", {}), ("3", "group3", {}), ("3-2d", "group3", {292: 5}), ("4", "group4", {}), ("4-reversed", "group4", {266: 2, 262: 0})]:
    by_pillow(f"fax-{name}.tif", saved(runs, "TIFF", compression=codec, tiffinfo=tags, strip_size=34 * 9), "1")
by_pillow("white-is-zero.tif", saved(colour.convert("L"), "TIFF", tiffinfo={262: 0}), "L")
by_tifffile("rgb16-tiles.tif", scene(20, 37).astype(">u2") * 251, 65535, tile=(16, 16), compression="zlib", predictor=True, byteorder=">")
by_tifffile("rgb-planar.tif", np.moveaxis(noise(65535, 3), -1, 0), 65535, channels_first=True, photometric="rgb", planarconfig="separate", rowsperstrip=4)
by_tifffile("big.tif", noise(65535), 65535, bigtiff=True)
by_tifffile("float.tif", random.normal(size=(HEIGHT, WIDTH)).astype("f4"), None)
by_tifffile("signed.tif", noise(4000).astype("i2") - 1000, None)
by_tifffile("five-samples.tif", noise(255, 5), 255, photometric="minisblack", planarconfig="contig")
by_tifffile("imagej-channels.tif", np.moveaxis(noise(4095, 2), -1, 0), 65535, channels_first=True, imagej=True, metadata={"axes": "CYX"})
by_pillow("pyramid.tif", saved(colour, "TIFF", save_all=True, append_images=[colour.reduce(2)]), "RGB")

# Cameras of 12 bits pack their values. Pillow reads that, so the bytes of a 16-bit file are replaced.
twelve = noise(4095)
buffer = io.BytesIO()
tifffile.imwrite(buffer, twelve, metadata=None)
data = buffer.getvalue().replace(struct.pack("<HHIH", 258, 3, 1, 16), struct.pack("<HHIH", 258, 3, 1, 12))
rows = b"".join(packed(row, 12).astype(np.uint8).tobytes() for row in twelve)
data = data.replace(twelve.tobytes(), rows.ljust(twelve.nbytes, b"\0"))
add("packed12.tif", data, Image.open(io.BytesIO(data)), 4095)

source = random.random((37, 53)).astype("f4")
resized = [
    dict(height=height, width=width, values=planes(Image.fromarray(source).resize((width, height), Image.BILINEAR))[0])
    for height, width in [(8, 8), (5, 20), (37, 11), (40, 60), (1, 1)]
]
oracle = dict(files=files, resizing=dict(height=37, width=53, values=planes(source)[0], resized=resized))
Path(__file__).with_name("pictures.json.gz").write_bytes(gzip.compress(json.dumps(oracle).encode(), mtime=0))
