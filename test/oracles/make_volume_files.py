"""Writes volume-files.json.gz: small synthetic files from nibabel, h5py and tifffile, with what is in them, and
checksums of the real volumes as those libraries read them.

    python test/oracles/make_volume_files.py DATA_FOLDER    (tifffile needs imagecodecs)
"""
import base64, gzip, hashlib, json, os, sys, tempfile
from pathlib import Path

import h5py, nibabel as nib, numpy as np, tifffile

DATA, OUT = Path(sys.argv[1]).resolve(), Path(__file__).resolve().with_name('volume-files.json.gz')
KEPT = ['uint8', 'int16', 'uint16', 'float32']
TYPES = ['u1', 'i1', 'u2', 'i2', 'u4', 'i4', 'u8', 'i8', 'f4', 'f8']
random = np.random.default_rng(0)
read, refused = [], []


def values(kind, shape=(5, 3, 6)):
    kind = np.dtype(kind)
    if kind.kind == 'b':
        return random.random(shape) < 0.5
    if kind.kind == 'f':
        return (random.integers(-999, 999, shape) / 7).astype(kind)
    info = np.iinfo(kind)
    return random.choice(random.integers(info.min, info.max, 12, kind.newbyteorder('=')), shape).astype(kind)


def summary(volume, spacing=None, affine=None):
    """Of [C, D, H, W] or [D, H, W]."""
    kind = 'uint8' if volume.dtype == bool else volume.dtype.name if volume.dtype.name in KEPT else 'float32'
    return {
        'channels': volume.shape[0] if volume.ndim == 4 else 1,
        'size': volume.shape[-3:],
        'type': kind,
        'sha256': hashlib.sha256(volume.astype(kind).tobytes()).hexdigest(),
        'spacing': None if spacing is None else [float(length) for length in spacing],
        'affine': None if affine is None else affine[:3].ravel().tolist(),
    }


def from_nibabel(path, unit=1):
    image = nib.load(path)
    volume = np.atleast_3d(np.asanyarray(image.dataobj)).T
    spacing = nib.affines.voxel_sizes(image.affine)[::-1] * unit
    return summary(volume.reshape(-1, *volume.shape[-3:]), spacing, image.affine * unit)


def nifti(name, volume, kind=nib.Nifti1Image, sform=None, qform=None, unit='mm', scaling=None, note=None, refusal=None):
    header = kind.header_class(endianness='>' if volume.dtype.byteorder == '>' else '<')
    image = kind(volume.T, None, header, dtype=volume.dtype)
    image.header['pixdim'][1:4] = [0.5, 0.75, 2]
    image.header.set_xyzt_units(unit)
    if qform is not None:
        image.header.set_qform(qform, 1)
    if sform is not None:
        image.header.set_sform(sform, 2)
    if scaling:
        image.header.set_slope_inter(*scaling)
        image.header.extensions.append(nib.nifti1.Nifti1Extension('comment', b'moves the voxels'))
    nib.save(image, name)
    if refusal:
        return refused.append({'file': name, 'message': refusal})
    read.append({'file': name, 'note': note, **from_nibabel(name, {'micron': 0.001, 'meter': 1000}.get(unit, 1))})


def make_nifti():
    turn = nib.eulerangles.euler2mat(0.3, -0.2, 0.5)
    oblique = nib.affines.from_matvec(turn * [0.5, 0.75, 2], [10, -20, 30.5])
    for kind in TYPES:
        nifti(f'{kind}.nii', values(kind), sform=oblique)
        nifti(f'{kind}-big.nii.gz', values('>' + kind), nib.Nifti2Image, qform=oblique)
    nifti('oblique.nii.gz', values('>i2'), sform=oblique, qform=np.diag([0.5, 0.75, 2, 1]))
    nifti('mirrored.nii', values('u1'), qform=oblique @ np.diag([1, 1, -1, 1]), unit='unknown')
    nifti('half-turn.nii', values('u1'), qform=nib.affines.from_matvec(nib.quaternions.angle_axis2mat(np.pi, [1, 2, 3])))
    nifti('no-form.nii', values('u1'), note='no orientation')
    nifti('other-pixdim.nii', values('u1'), sform=np.diag([1, 2, 3, 1]), note='pixdim differs')
    nifti('micron.nii', values('u1'), nib.Nifti2Image, sform=oblique, unit='micron')
    nifti('meter.nii', values('u1'), qform=oblique, unit='meter')
    nifti('scaled.nii.gz', values('i2'), sform=oblique, scaling=(0.3, -7))
    nifti('fourth.nii.gz', values('f4', (2, 5, 3, 6)), sform=oblique)
    nifti('fifth.nii', values('u2', (3, 1, 5, 3, 6)), sform=oblique)
    nifti('both.nii', values('u1', (2, 2, 5, 3, 6)), refusal='fourth or the fifth axis')
    nifti('flat.nii', values('u1', (3, 6)), note='no orientation')
    nifti('complex.nii', np.zeros((2, 2, 2), 'c8'), refusal='(complex)')


def make_hdf5():
    def add(file, array, volume, spacing=None, attrs={}, note=None, **options):
        file.create_dataset(array, data=volume, **options).attrs.update(attrs)
        read.append({'file': file.filename, 'array': array, 'note': note, **summary(volume, spacing)})

    def refuse(array, message):
        refused.append({'file': 'refused.h5', 'array': array, 'message': message})

    with h5py.File('types.h5', 'w') as file:
        for kind in TYPES + ['f2']:
            add(file, f'little/{kind}', values(kind))
            add(file, f'big/{kind}', values('>' + kind), chunks=(2, 2, 4), compression='gzip', shuffle=True)
        add(file, 'bool', values(bool))
        for name, base in [('enum', '<i2'), ('big/enum', '>i2')]:
            members = {'out': -1, 'wall': 300, 'cell': 2}
            add(file, name, random.choice([-1, 300, 2], (5, 3, 6)).astype(base), dtype=h5py.enum_dtype(members, base))
        add(file, 'szip', values('u2', (4, 8, 8)), compression='szip')
        add(file, 'scale-offset', values('u1'), scaleoffset=0, chunks=True)
        add(file, 'in nm', values('u1'), [4e-5, 4e-6, 5e-6], {'resolution': [40, 4, 5], 'unit': 'nm'})
        add(file, 'no unit', values('u1'), None, {'resolution': [40, 4, 5]}, 'no known unit')
        add(file, 'zero', values('u1'), None, {'element_size_um': [0, 1, 1]}, 'positive')
        add(file, 'big/µm', values('u1'), [0.003, 0.002, 0.001], {'element_size_um': np.array([3, 2, 1], '>f4')})
    with h5py.File('latest.hdf5', 'w', libver='latest') as file:
        file.attrs['element_size_um'] = [2, 0.5, 0.25]
        add(file, 'a/b', values('u2', (2, 5, 3, 6)), [0.002, 0.0005, 0.00025], chunks=(2, 2, 3, 3), fletcher32=True)
    with h5py.File('plain.h5', 'w') as file:
        sizes = {'element_size_um': [0.3, 0.125, 0.1]}
        add(file, 'raw', values('u1', (20, 3, 6)), [3e-4, 1.25e-4, 1e-4], sizes, chunks=(8, 3, 6), compression='gzip')
    with h5py.File('links.h5', 'w') as file:
        add(file, 'group/raw', values('u1'))
        file['group/up'] = file['/']
        file['soft'], file['circle'], file['broken'] = map(h5py.SoftLink, ['/group/raw', '/circle', '/nothing'])
        file['outside'] = h5py.ExternalLink('plain.h5', '/raw')
        file['outside-group'] = h5py.ExternalLink('plain.h5', '/')
        file['soft-outside'] = h5py.SoftLink('/outside')
        file['flat'], file['words'] = np.zeros((2, 2)), np.full((2, 2, 2), b'a')
        file['records'] = np.zeros((2, 2, 2), 'i4,f4')
    for array, message in [('outside', 'another file'), ('outside-group/raw', 'another file'),
                           ('soft-outside', 'no array'), ('flat', '[2, 2]'), ('words', 'expected integers'),
                           ('group', 'no array "group"'), ('no/such', 'Its volumes are group/raw, soft')]:
        refused.append({'file': 'links.h5', 'array': array, 'message': message})
    with h5py.File('refused.h5', 'w') as file:
        file.create_dataset('lzf', data=np.zeros((8, 8, 8)), compression='lzf')
        refuse('lzf', 'compressed with LZF')
        file.create_dataset('external', (2, 2, 2), 'u1', external=[('u1.nii', 0, 8)])
        refuse('external', 'another file')
        layout = h5py.VirtualLayout((20, 3, 6), 'u1')
        layout[:] = h5py.VirtualSource('plain.h5', 'raw', (20, 3, 6))
        file.create_virtual_dataset('virtual', layout)
        refuse('virtual', 'virtual dataset')
        for array, shape, message in [('wide', (1, 10**5, 10**5), 'a plane has'), ('deep', (10**12, 8, 8), 'voxels'),
                                      ('channels', (300, 2, 2, 2), '300 channels'), ('empty', (0, 2, 2), 'at least 1')]:
            file.create_dataset(array, shape, 'u1', chunks=True)
            refuse(array, message)
        refuse(None, 'name the array')


def tiff(name, stored, volume=None, spacing=None, note=None, refusal=None, **options):
    tifffile.imwrite(name, stored, **{'photometric': 'minisblack', **options})
    if refusal:
        return refused.append({'file': name, 'message': refusal})
    assert np.array_equal(tifffile.imread(name), stored), name
    read.append({'file': name, 'note': note, **summary(stored if volume is None else volume, spacing)})


def make_tiff():
    for kind in TYPES + ['f2']:
        tiff(f'{kind}.tif', values(kind), metadata=None, rowsperstrip=2)
        tiff(f'{kind}-big.tif', values(kind), byteorder='>', bigtiff=True, compression='zlib', predictor=kind[1] != '8' or kind == 'f8')
    tiff('bool.tif', values(bool, (5, 3, 11)))
    tiff('lzw.tif', values('u2'), compression='lzw', predictor=True, rowsperstrip=2)
    tiff('lzw-long.tif', random.integers(0, 16, (2, 100, 100), 'u1'), compression='lzw')
    tiff('packbits.tif', np.repeat(values('u1'), [1, 1, 200, 1, 2, 3], 2), compression='packbits')
    tiff('tiles.tif', values('u2', (2, 20, 35)), tile=(16, 16), compression='deflate', predictor=True)
    tiff('plain-tiles.tif', values('u1', (2, 20, 17)), tile=(16, 16))
    for kind in ['u1', 'f4']:
        rgb = values(kind, (3, 5, 3, 6))
        tiff(f'rgb-{kind}.tif', np.moveaxis(rgb, 0, -1), rgb, photometric='rgb', compression='lzw', predictor=True)
    tiff('rgb-planar.tif', rgb.swapaxes(0, 1), rgb, photometric='rgb', planarconfig='separate', rowsperstrip=2)
    tiff('rgb.ome.tif', np.moveaxis(rgb, 0, -1), rgb, photometric='rgb', metadata={'axes': 'ZYXS'})
    tiff('three-planes.tif', values('u1', (3, 5, 6)), note='taken as depth', photometric='rgb', planarconfig='separate')

    volume = values('u2', (2, 5, 3, 6))
    by_depth, spacing = volume.swapaxes(0, 1), [0.002, 0.00025, 0.000125]
    imagej = {'imagej': True, 'resolution': (8, 4), 'metadata': {'axes': 'ZCYX', 'spacing': 2, 'unit': 'um'}}
    tiff('imagej.tif', by_depth, volume, spacing, compression='zlib', **imagej)
    tiff('imagej-packed.tif', by_depth, volume, spacing, truncate=True, byteorder='>', **imagej)
    tiff('imagej-no-axes.tif', volume[0], note='taken as depth', imagej=True)
    tiff('imagej-escaped.tif', volume[0], None, [0.001] * 3, 'No distance', imagej=True, metadata={'axes': 'ZYX', 'unit': '\\u00B5m'})
    sizes = {'PhysicalSizeZ': 2, 'PhysicalSizeY': 250, 'PhysicalSizeYUnit': 'nm', 'PhysicalSizeX': 0.125, 'PhysicalSizeXUnit': 'µm'}
    tiff('czyx.ome.tif', volume, volume, spacing, metadata={'axes': 'CZYX', **sizes})
    tiff('zcyx.ome.tiff', by_depth, volume, metadata={'axes': 'ZCYX'})
    tiff('shaped.tif', by_depth, volume, metadata={'axes': 'ZCYX'})
    tiff('shaped-unnamed.tif', volume, note='length 2 is the channels')
    tiff('shaped-packed.tif', volume[0], truncate=True)
    tiff('shaped-last.tif', volume[0][..., None], volume[0])

    runs = ''.join(f'<TiffData IFD="{4 - z}" FirstZ="{z}" PlaneCount="1"/>' for z in range(5))
    pixels = 'ID="Pixels:0" DimensionOrder="XYZCT" Type="uint16" SizeX="6" SizeY="3" SizeZ="5" SizeC="1" SizeT="1"'
    xml = f'<?xml version="1.0"?><OME><Image ID="Image:0"><Pixels {pixels}>{runs}</Pixels></Image></OME>'
    tifffile.imwrite('reversed.tif', volume[0][::-1], description=xml, metadata=None)
    read.append({'file': 'reversed.tif', **from_tifffile('reversed.tif')})
    with tifffile.TiffWriter('page-by-page.tif') as file:
        for plane in volume[0]:
            file.write(plane)
        file.write(plane[:2, :2], subfiletype=1)
    read.append({'file': 'page-by-page.tif', **summary(volume[0])})

    for name, options in [('time.tif', {}), ('time-imagej.tif', {'imagej': True}), ('time.ome.tif', {})]:
        tiff(name, volume, refusal='time series of 2 frames', metadata={'axes': 'TZYX'}, **options)
    tiff('zstd.tif', volume[0], refusal='Zstandard', compression='zstd')
    tiff('five-axes.tif', values('u1', (2, 2, 2, 3, 6)), refusal='more axes')
    for name, message in [('uneven.tif', 'the first page is 3 × 6'), ('two.ome.tif', '2 images')]:
        with tifffile.TiffWriter(name) as file:
            file.write(plane)
            file.write(plane[:2])
        refused.append({'file': name, 'message': message})


def from_tifffile(path):
    with tifffile.TiffFile(path) as file:
        keys, spacing = file.imagej_metadata or {}, None
        if keys.get('unit') in ['um', 'micron']:
            across, down = file.pages[0].resolution
            spacing = np.array([keys.get('spacing', 1), 1 / down, 1 / across]) / 1000
        return summary(file.asarray(), spacing)


def real_files():
    for path in sorted(DATA.glob('hippocampus/*/*.nii.gz')):
        yield path, from_nibabel(path)
    for path in sorted(DATA.glob('nuclei/*.h5')):
        with h5py.File(path) as file:
            for name, array in file.items():
                yield path, {'array': name, **summary(array[:], array.attrs['element_size_um'] / 1000)}
    for path in sorted(DATA.glob('tiff3d/*.tiff')):
        yield path, from_tifffile(path)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    make_nifti(), make_hdf5(), make_tiff()
    files = {path.name: base64.b64encode(path.read_bytes()).decode() for path in sorted(Path().iterdir())}
    os.chdir(DATA)
real = [{'file': path.relative_to(DATA).as_posix(), **found} for path, found in real_files()]
OUT.write_bytes(gzip.compress(json.dumps({'files': files, 'read': read, 'refused': refused, 'real': real}).encode(), mtime=0))
