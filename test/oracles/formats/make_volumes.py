"""Writes volumes.json.gz: small synthetic NRRD, MetaImage and DICOM files, and what SimpleITK, pynrrd or pydicom reads in them.

    python test/oracles/formats/make_volumes.py
"""
import base64, gzip, hashlib, io, json, os, tempfile
from pathlib import Path

import nrrd, numpy as np, pydicom, SimpleITK as sitk
from PIL import Image
from pydicom import uid
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.encaps import encapsulate

OUT = Path(__file__).resolve().with_name('volumes.json.gz')
TYPES = ['u1', 'i1', 'u2', 'i2', 'u4', 'i4', 'u8', 'i8', 'f4', 'f8']
SHAPE = (4, 3, 5)
TURN = np.array(sitk.Euler3DTransform((0, 0, 0), 0.3, -0.2, 0.5).GetMatrix()).reshape(3, 3)
random = np.random.default_rng(0)
read = []
sitk.ProcessObject.SetGlobalWarningDisplay(False)


def values(kind='i2', shape=SHAPE):
    if np.dtype(kind).kind == 'f':
        return (random.integers(-999, 999, shape) / 8).astype(kind)
    info = np.iinfo(kind)
    return random.integers(max(info.min, -2**40), min(info.max, 2**40), shape).astype(kind)


def expect(path, volume, affine=None):
    """`volume` is [channels, depth, height, width], and `affine` is in RAS."""
    read.append({
        'path': path, 'channels': volume.shape[0], 'size': volume.shape[1:],
        'sha256': hashlib.sha256(np.ascontiguousarray(volume, '<f4').tobytes()).hexdigest(),
        'affine': None if affine is None else affine.ravel().tolist(),
    })


def affine_of(image):
    axes, kept = image.GetDimension(), min(3, image.GetDimension())
    affine = np.eye(3, 4)
    affine[:kept, :kept] = (np.reshape(image.GetDirection(), (axes, axes)) * image.GetSpacing())[:kept, :kept]
    affine[:kept, 3] = image.GetOrigin()[:kept]
    return affine * [[-1], [-1], [1]]


def by_itk(path, image=None, placed=True):
    image = image or sitk.ReadImage(path)
    volume = sitk.GetArrayFromImage(image)
    if image.GetNumberOfComponentsPerPixel() > 1:
        volume = np.moveaxis(volume, -1, 0)
    depth = image.GetSize()[2] if image.GetDimension() > 2 else 1
    expect(path, volume.reshape(-1, depth, *volume.shape[-2:]), affine_of(image) if placed else None)


def placed_image(volume, vector=False):
    image = sitk.GetImageFromArray(volume, isVector=vector)
    axes = image.GetDimension()
    direction = np.eye(axes)
    direction[:3, :3] = TURN if axes > 2 else [[0.6, -0.8], [0.8, 0.6]]
    image.SetDirection(direction.ravel())
    image.SetSpacing([0.5, 0.75, 2, 3][:axes])
    image.SetOrigin([10, -20, 30.5, 7][:axes])
    return image


def make_with_itk():
    for extension in ['nrrd', 'nhdr', 'mha', 'mhd']:
        images = {kind: placed_image(values(kind)) for kind in (TYPES if extension in ['nrrd', 'mha'] else ['i2', 'f4'])}
        images['flat'] = placed_image(values('u1', (3, 5)))
        images['flat-colour'] = placed_image(values('u1', (4, 5, 3)), True)
        images['vector'] = placed_image(values('f4', (*SHAPE, 2)), True)
        images['fourth'] = placed_image(values('i2', (2, *SHAPE)))
        for index, (name, image) in enumerate(images.items()):
            path = f'itk-{name}-{extension}.{extension}'
            sitk.WriteImage(image, path, index % 2 == 1)
            by_itk(path)


def make_nrrd():
    steps = (TURN * [0.5, 0.75, 2]).T
    place = {'space directions': steps, 'space origin': [1, 2, 3]}
    for space in ['right-anterior-superior', 'RAS', 'left-anterior-superior', 'LPS', 'scanner-xyz', '3D-right-handed']:
        nrrd.write(f'{space}.nrrd', values().T, {'space': space, **place})
        by_itk(f'{space}.nrrd')
    for encoding in ['raw', 'gzip', 'ascii']:
        nrrd.write(f'big-{encoding}.nrrd', values('>f4').T, {'space': 'LPS', 'encoding': encoding, **place})
        by_itk(f'big-{encoding}.nrrd')
    for axis in range(4):
        volume = values('i2', (2, *SHAPE))
        header = {
            'space': 'LPS', 'space origin': [1, 2, 3], 'space directions': np.insert(steps, axis, np.nan, 0),
            'kinds': np.insert(np.array(['space'] * 3), axis, 'list').tolist(),
        }
        nrrd.write(f'list-{axis}.nrrd', np.moveaxis(volume.T, 3, axis), header)
        by_itk(f'list-{axis}.nrrd')
    nrrd.write('bare.nrrd', values().T)
    by_itk('bare.nrrd', placed=False)

    data = values()
    raw = data.tobytes()
    head = 'NRRD0005\ntype: signed short int\ndimension: 3\nsizes: 5 3 4\nendian: little\n'
    for z in range(4):
        Path(f'plane {z}.raw').write_bytes(b'xy' + data[z].tobytes())
        Path(f'plane{2 * z + 1:03}.gz').write_bytes(gzip.compress(data[z].tobytes(), mtime=0))
    Path('skips.raw').write_bytes(b'one\ntwo\nabc' + raw)
    Path('skips.gz').write_bytes(b'one\n' + gzip.compress(b'abc' + raw, mtime=0))
    for name, rest in {
        'hex.nrrd': 'encoding: hex\n\n' + '\n'.join(raw.hex()[at:at + 71] for at in range(0, 240, 71)),
        'skips.nhdr': 'encoding: raw\nline skip: 2\nbyte skip: 3\ndata file: ./skips.raw\n',
        'tail.nhdr': 'encoding: raw\nbyteskip: -1\ndatafile: skips.raw\n',
        'zipped-skips.nhdr': 'encoding: gz\nlineskip: 1\nbyteskip: 3\ndatafile: skips.gz\n',
        'zipped-tail.nhdr': 'encoding: gz\nlineskip: 1\nbyteskip: -1\ndatafile: skips.gz\n',
        'numbered.nhdr': 'encoding: gzip\ndata file: plane%03d.gz 1 7 2\n',
        'backwards.nhdr': 'encoding: gzip\ndata file: plane%03d.gz 7 1 -2 2\n',
        'listed.nhdr': 'encoding: raw\nbyte skip: 2\ndata file: LIST\n' + ''.join(f'plane {z}.raw\n' for z in [2, 0, 1, 3]),
    }.items():
        Path(name).write_text(head + rest)
        by_itk(name, placed=False)
    Path('windows.nrrd').write_bytes((head + 'encoding: raw\n\n').replace('\n', '\r\n').encode() + raw)
    by_itk('windows.nrrd', placed=False)


def make_metaimage():
    data = values()
    head = 'ObjectType = Image\nNDims = 3\nDimSize = 5 3 4\nElementType = MET_SHORT\n'
    matrix = ' '.join(map(str, TURN.T.ravel()))
    spacing = 'ElementSpacing = 1 2 3\n'
    Path('big.raw').write_bytes(b'12345' + data.astype('>i2').tobytes())
    Path('later.raw.gz').write_bytes(gzip.compress(data.tobytes(), mtime=0))
    for z in range(4):
        Path(f'slice.{z + 1:02}').write_bytes(data[z].tobytes())
    for name, rest in {
        'aliases': f'{spacing}Orientation = {matrix}\nPosition = 1 2 3\nElementByteOrderMSB = True\nHeaderSize = 5\nElementDataFile = big.raw\n',
        'rotation': f'ElementSize = 1 2 3\nRotation = {matrix}\nOrigin = 1 2 3\nBinaryDataByteOrderMSB = True\nHeaderSize = -1\nElementDataFile = big.raw',
        'list': f'{spacing}ElementDataFile = LIST 2D\nslice.02\nslice.01\nslice.04\nslice.03\n',
        'pattern': f'{spacing}ElementDataFile = slice.%02d 1 4 1\n',
        'short-pattern': f'{spacing}ElementDataFile = slice.%02d\n',
        'anatomical': f'{spacing}AnatomicalOrientation = LPI\nElementDataFile = slice.%02d 1 4 1\n',
        'zipped-later': f'{spacing}ElementDataFile = later.raw\n',
        'text': f'{spacing}BinaryData = False\nElementDataFile = LOCAL\n' + ' '.join(map(str, data.ravel())) + '\n',
    }.items():
        Path(f'{name}.mhd').write_text(head + rest)
        by_itk(f'{name}.mhd')


def dicom(pixels, syntax=uid.ExplicitVRLittleEndian, photometric='MONOCHROME2', **more):
    file = Dataset()
    file.file_meta = FileMetaDataset()
    file.file_meta.TransferSyntaxUID = syntax
    file.SOPClassUID, file.SOPInstanceUID = uid.CTImageStorage, f'1.2.3.{random.integers(10**9)}'
    file.Modality, file.StudyInstanceUID, file.SeriesInstanceUID = 'CT', '1.2.3', '1.2.3.4'
    file.SamplesPerPixel = 1 if photometric[0] in 'MP' else 3
    file.Rows, file.Columns = pixels.shape[-2:] if file.SamplesPerPixel == 1 else pixels.shape[-3:-1]
    if file.SamplesPerPixel > 1:
        file.PlanarConfiguration = 0
    file.PhotometricInterpretation, file.PixelRepresentation = photometric, int(pixels.dtype.kind == 'i')
    file.BitsAllocated = file.BitsStored = 8 * pixels.itemsize
    file.PixelData = pixels.astype(pixels.dtype.newbyteorder('<' if syntax.is_little_endian else '>')).tobytes()
    file['PixelData'].VR = 'OB' if pixels.itemsize == 1 else 'OW'
    for name, value in more.items():
        setattr(file, name, value)
    file.HighBit = file.BitsStored - 1
    return file


def rounded(numbers):
    return [round(float(number), 8) for number in numbers]


def series(name, kind='i2', syntax=uid.ExplicitVRLittleEndian, turn=TURN, change=None, bare=False, **more):
    os.mkdir(name)
    paths = [f'{name}/IM{number}' for number in [3, 1, 4, 2]]
    for z, (path, pixels) in enumerate(zip(paths, values(kind))):
        file = dicom(
            pixels, syntax, ImagePositionPatient=rounded([10, -20, 30] + 2.5 * z * turn[:, 2]), InstanceNumber=9 - z,
            ImageOrientationPatient=rounded(turn.T[:2].ravel()), PixelSpacing=[0.75, 0.5], SliceThickness=4, **more)
        if change:
            change(file, z)
        if bare:
            del file.file_meta
        file.save_as(path, enforce_file_format=not bare, **({'implicit_vr': True} if bare else {}))
    files = [pydicom.dcmread(path, force=True) for path in paths]
    for file in files if bare else []:
        file.file_meta.TransferSyntaxUID = syntax
    volume = np.array([pydicom.pixels.apply_rescale(file.pixel_array, file) for file in files])
    affine = np.column_stack([turn * [0.5, 0.75, 2.5], [10, -20, 30]]) * [[-1], [-1], [1]]
    if name in ['explicit', 'sagittal', 'rescaled']:
        assert np.allclose(affine, affine_of(sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(name))), atol=1e-5)
    expect(name, volume[None], affine)


def rescale_each(file, z):
    file.RescaleSlope, file.RescaleIntercept = 0.25 * (z + 1), -z


def item(**elements):
    made = Dataset()
    for name, value in elements.items():
        setattr(made, name, value)
    return made


def enhanced(name, syntax, compress=False):
    volume, order = values('u2'), [2, 0, 3, 1]
    file = dicom(volume[order], syntax, NumberOfFrames=4, SOPClassUID=uid.EnhancedCTImageStorage)
    file.SharedFunctionalGroupsSequence = [item(
        PlaneOrientationSequence=[item(ImageOrientationPatient=rounded(TURN.T[:2].ravel()))],
        PixelMeasuresSequence=[item(PixelSpacing=[0.75, 0.5], SliceThickness=4)])]
    file.PerFrameFunctionalGroupsSequence = [item(
        PlanePositionSequence=[item(ImagePositionPatient=rounded([10, -20, 30] + 2.5 * z * TURN[:, 2]))],
        PixelValueTransformationSequence=[item(RescaleSlope=z + 1, RescaleIntercept=-1000)]) for z in order]
    if compress:
        file.compress(uid.RLELossless, generate_instance_uid=False)
    file.save_as(name, enforce_file_format=True)
    affine = np.column_stack([TURN * [0.5, 0.75, 2.5], [10, -20, 30]]) * [[-1], [-1], [1]]
    expect(name, (volume * np.arange(1, 5)[:, None, None] - 1000)[None], affine)


def picture(name, file):
    file.save_as(name, enforce_file_format=True)
    file = pydicom.dcmread(name)
    pixels = file.pixel_array
    if file.PhotometricInterpretation == 'PALETTE COLOR':
        pixels = pydicom.pixels.apply_color_lut(pixels, file) >> 8
    expect(name, np.moveaxis(np.atleast_3d(pixels), 2, 0)[:, None])


def lossless(pixels, predictor):
    """JPEG's process 14, with a code of five bits for each category."""
    precision, grid = 8 * pixels.itemsize, np.atleast_3d(pixels.view(f'u{pixels.itemsize}')).astype(int)
    bits = ''
    for (y, x, colour), value in np.ndenumerate(grid):
        a, b, c = grid[y, x - 1, colour], grid[y - 1, x, colour], grid[y - 1, x - 1, colour]
        inner = [a, b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1), (a + b) >> 1][predictor - 1]
        guess = [[1 << (precision - 1), a], [b, inner]][y > 0][x > 0]
        gap = int(value - guess + 32767) % 65536 - 32767
        size = abs(gap).bit_length()
        bits += f'{size:05b}' + (f'{gap if gap > 0 else gap + 2**size - 1:0{size}b}' if 0 < size < 16 else '')
    bits += '1' * (-len(bits) % 8)
    segment = lambda marker, *data: bytes([255, marker, 0, len(data) + 2, *data])
    height, width, colours = grid.shape
    return (
        b'\xff\xd8' + segment(0xC3, precision, 0, height, 0, width, colours, *[n for c in b'RGB'[:colours] for n in (c, 17, 0)])
        + segment(0xC4, 0, 0, 0, 0, 0, 17, *[0] * 11, *range(17))
        + segment(0xDA, colours, *[n for c in b'RGB'[:colours] for n in (c, 0)], predictor, 0, 0)
        + int(bits, 2).to_bytes(len(bits) // 8).replace(b'\xff', b'\xff\0') + b'\xff\xd9')


def make_dicom():
    hounsfield = {'RescaleSlope': 1, 'RescaleIntercept': -1024}
    series('explicit', **hounsfield)
    series('implicit', 'u2', uid.ImplicitVRLittleEndian, BitsStored=12, **hounsfield)
    series('no-preamble', 'u2', uid.ImplicitVRLittleEndian, bare=True)
    series('big-endian', 'i2', uid.ExplicitVRBigEndian)
    series('deflated', 'u2', uid.DeflatedExplicitVRLittleEndian)
    series('signed-12', BitsStored=12)
    series('bytes', 'u1')
    series('words', 'u4')
    series('rescaled', 'u2', change=rescale_each)
    series('sagittal', turn=np.array([[0, 0, -1], [1, 0, 0], [0, -1, 0]]))
    series('rle', change=lambda file, _: file.compress(uid.RLELossless, generate_instance_uid=False))
    enhanced('enhanced.dcm', uid.ExplicitVRLittleEndian)
    enhanced('enhanced-implicit.dcm', uid.ImplicitVRLittleEndian)
    enhanced('enhanced-rle.dcm', uid.ExplicitVRLittleEndian, True)

    colour = values('u1', (4, 6, 3))
    picture('rgb.dcm', dicom(colour, photometric='RGB'))
    picture('planar.dcm', dicom(colour, photometric='RGB', PlanarConfiguration=1))
    picture('ybr.dcm', dicom(colour, photometric='YBR_FULL'))
    picture('ybr-422.dcm', dicom(colour, photometric='YBR_FULL_422', PixelData=colour.tobytes()[:48]))
    packed = dicom(colour, photometric='RGB')
    packed.compress(uid.RLELossless, generate_instance_uid=False)
    picture('rgb-rle.dcm', packed)
    tables = {f'{name}PaletteColorLookupTable{part}': value for name in ['Red', 'Green', 'Blue']
              for part, value in [('Descriptor', [200, 10, 16]), ('Data', values('u2', 200).tobytes())]}
    picture('palette.dcm', dicom(values('u1', (4, 6)), photometric='PALETTE COLOR', **tables))
    for name, pixels, photometric in [('jpeg', values('u1', (16, 24)), 'MONOCHROME2'), ('jpeg-colour', values('u1', (16, 24, 3)), 'YBR_FULL_422')]:
        buffer = io.BytesIO()
        Image.fromarray(pixels).save(buffer, 'JPEG', subsampling=1 if pixels.ndim == 3 else -1)
        file = dicom(pixels, uid.JPEGBaseline8Bit, photometric, PixelData=encapsulate([buffer.getvalue()], 3, False))
        file.save_as(f'{name}.dcm', enforce_file_format=True)
        expect(f'{name}.dcm', np.moveaxis(np.atleast_3d(Image.open(buffer)), 2, 0)[:, None])

    cases = [('u2', predictor) for predictor in range(1, 8)] + [('i2', 1), ('i2', 6), ('u1', 1), ('colour', 1)]
    for kind, predictor in cases:
        pixels = colour if kind == 'colour' else values(kind, (9, 7))
        syntax = uid.JPEGLosslessSV1 if predictor == 1 else uid.JPEGLossless
        data = encapsulate([lossless(pixels, predictor)], 2)
        name = f'lossless-{kind}-{predictor}.dcm'
        dicom(pixels, syntax, 'RGB' if pixels.ndim == 3 else 'MONOCHROME2', PixelData=data).save_as(name, enforce_file_format=True)
        assert (sitk.GetArrayFromImage(sitk.ReadImage(name))[0] == pixels).all()
        expect(name, np.moveaxis(np.atleast_3d(pixels), 2, 0)[:, None])


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    make_with_itk(), make_nrrd(), make_metaimage(), make_dicom()
    files = {path.as_posix(): base64.b64encode(path.read_bytes()).decode() for path in sorted(Path().rglob('*')) if path.is_file()}
    os.chdir(OUT.parent)
OUT.write_bytes(gzip.compress(json.dumps({'files': files, 'read': read}).encode(), mtime=0))
