"""Reads the volumes that Foldwise wrote, and prints for each library how many it read and which differ."""
import json, sys
from pathlib import Path

import h5py, nibabel as nib, numpy as np, tifffile


def same_spacing(micrometres, job):
    if micrometres is None or job['spacing'] is None:
        return micrometres is job['spacing']
    return np.allclose(np.divide(micrometres, 1000), job['spacing'], rtol=1e-9, atol=0)


def by_nibabel(job):
    ours, source = nib.load(job['path']), nib.load(job['source'])
    volume = np.asanyarray(ours.dataobj).T
    # A picture gains a third axis of one voxel to hold channels on the fourth, and the source says nothing of that axis.
    axes = min(3, source.ndim)
    columns = [*range(axes), 3]
    checks = {
        'version': type(ours) is type(source),
        'affine': np.array_equal(ours.affine[:, columns], source.affine[:, columns]),
        'qform': np.array_equal(ours.header.get_qform(), source.header.get_qform()),
        'codes': all(ours.header[key] == source.header[key] for key in ['qform_code', 'sform_code']),
        'voxel size': ours.header.get_zooms()[:axes] == source.header.get_zooms()[:axes],
        'unit': ours.header.get_xyzt_units()[0] == source.header.get_xyzt_units()[0],
    }
    if np.prod(source.shape[3:]) == job['channels']:
        checks['shape'] = ours.shape == source.shape
        volume = volume.reshape(shape_of(job))
    return volume, checks


def by_h5py(job):
    with h5py.File(job['path']) as file:
        array = file['predictions']
        spacing = array.attrs.get('element_size_um')
        return array[:], {'voxel size': same_spacing(spacing, job), 'gzip': array.compression == 'gzip'}


def by_tifffile(job):
    with tifffile.TiffFile(job['path']) as file:
        keys, (across, down), series = file.imagej_metadata, file.pages[0].resolution, file.series[0]
        spacing = [keys['spacing'], 1 / down, 1 / across] if keys.get('unit') == 'micron' else None
        volume, several = series.asarray(), job['channels'] > 1
        checks = {'voxel size': same_spacing(spacing, job), 'axes': series.axes == ('ZCYX' if several else 'ZYX')}
        return volume.swapaxes(0, 1) if several else volume, checks


def shape_of(job):
    return [job['channels'], *job['size']] if job['channels'] > 1 else job['size']


results = {name: {'count': 0, 'faults': []} for name in ['nibabel', 'h5py', 'tifffile']}
for job in json.loads(Path(sys.argv[1]).read_text()):
    name = Path(job['path']).name
    reader = by_nibabel if '.nii' in name else by_tifffile if '.tif' in name else by_h5py
    volume, checks = reader(job)
    expected = (np.arange(np.prod(shape_of(job))) * 7).astype(job['type']).reshape(shape_of(job))
    checks['values'] = volume.dtype == expected.dtype and np.array_equal(volume, expected)
    result = results[reader.__name__.removeprefix('by_')]
    result['count'] += 1
    result['faults'] += [f'{name} ({what})' for what, is_same in checks.items() if not is_same]
print(json.dumps(results))
