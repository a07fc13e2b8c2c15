import { gzipSync } from 'node:zlib'
import { convertAnyDataset } from '#electron/datasets/kinds'
import { casePath } from '#electron/datasets/volumes/cases'
import { storedVolume } from '#electron/datasets/volumes/stored'
import { wholeOf } from '#electron/datasets/volumes/volume'
import { product } from '#shared/arrays'
import { folderWith } from '../data'
import { scratch } from '../setting'
import { bytesOfVolume } from '../volume-files'
import { nifti } from '../volumes'
import { dicom, series } from '../writers/dicom'
import { flatSeeds } from '../writers/masks'
import { nrrd, ORACLE, segments } from '../writers/rasters'
import { SERIES } from './series'

/** From 1 up. */
export const counting = (size) => Int16Array.from({ length: product(size) }, (_, at) => at + 1)

export async function convertFiles(files, options = {}, folder = scratch()) {
  return { folder, ...(await convertAnyDataset({ source: { path: folderWith(files), ...options }, folder })) }
}

/** That of the first case. */
export const maskOf = ({ folder }) => [...wholeOf(storedVolume(casePath(folder, 'mask', 0)))]

const rowOf = (values) => dicom({ rows: 1, columns: values.length, pixels: Int16Array.from(values) })

/** By the format's name, as in format-examples.ts. */
export const examples = {
  'DICOM images': { dataset: rowOf(SERIES.flat()), hasNoLabels: true, sample: rowOf },
}

/** Each is the path to open, and the starts of the names of the other files that it needs. */
const OF_ORACLE = `
  itk-u1-nrrd.nrrd itk-i1-nrrd.nrrd itk-vector-nrrd.nrrd itk-flat-nrrd.nrrd itk-fourth-nrrd.nrrd list-2.nrrd big-ascii.nrrd hex.nrrd
  skips.nhdr,skips.raw zipped-tail.nhdr,skips.gz numbered.nhdr,plane0 listed.nhdr,plane
  itk-u1-mha.mha itk-i1-mha.mha itk-vector-mha.mha itk-fourth-mha.mha text.mhd aliases.mhd,big.raw list.mhd,slice pattern.mhd,slice
  explicit implicit no-preamble big-endian deflated rle rescaled enhanced.dcm enhanced-implicit.dcm enhanced-rle.dcm
  planar.dcm ybr-422.dcm palette.dcm jpeg.dcm jpeg-colour.dcm lossless-u2-1.dcm lossless-i2-6.dcm lossless-colour-1.dcm`

function fromOracle(entry) {
  const [path, other = `${path}/`] = entry.split(',')
  const files = Object.entries(ORACLE.files).filter(([name]) => name === path || name.startsWith(other))
  return { name: path, files: Object.fromEntries(files), path, options: { unlabelled: true } }
}

const SIZE = [2, 3, 4]
const IMAGE = nifti(Float32Array.from(counting(SIZE)), SIZE)
const MASK = Uint8Array.from(counting(SIZE), (value) => value % 3)
const LAYERS = { kinds: 'list domain domain domain', 'space directions': 'none (1,0,0) (0,1,0) (0,0,2)' }

const withJson = (json) => ({
  'imagesTr/a_0000.nii': IMAGE,
  'labelsTr/a.nii': nifti(MASK, SIZE),
  'dataset.json': JSON.stringify(json, null, 1),
})

const DATASETS = {
  Slicer: {
    'a.nrrd': nrrd(counting(SIZE), SIZE),
    'a.seg.nrrd': nrrd(MASK, [2, 2, 3, 2], LAYERS, segments(['liver', 0, 1], ['tumour', 1, 2])),
  },
  'DICOM with a mask': {
    ...series('a', counting(SIZE), SIZE, { id: 'H1' }),
    ...series('a/scout', counting(SIZE), [1, 3, 4], { id: 'H1', series: '1.9', number: 9 }),
    'labels/a.nrrd': nrrd(MASK, SIZE),
  },
  'DICOM in classes': { 'a/1.dcm': rowOf([1, 2, 3]), 'b/2.dcm': rowOf([3, 1, 2]) },
  Decathlon: withJson({
    modality: { 0: 'CT' },
    labels: { 0: 'background', 1: 'liver', 2: 'tumour' },
    training: [{ image: './imagesTr/a_0000.nii', label: './labelsTr/a.nii' }],
  }),
  'nnU-Net': withJson({ channel_names: { 0: 'CT' }, labels: { background: 0, all: [1, 2], core: 2, ignore: 3 } }),
}

/** What the fuzzer damages, as test/fuzz/seeds.ts describes. */
export const seeds = () => [
  ...flatSeeds(),
  ...OF_ORACLE.trim().split(/\s+/).map(fromOracle),
  ...Object.entries(DATASETS).map(([name, files]) => ({ name, files, path: '.' })),
  ...['fifth.nii', 'micron.nii', 'meter.nii', 'flat.nii', 'scaled.nii.gz'].map((name) => ({
    name,
    files: { [name]: bytesOfVolume(name) },
    path: name,
  })),
  {
    name: 'NIfTI with a mask, unpacked',
    files: { a: IMAGE, a_mask: nifti(MASK, SIZE) },
    path: '.',
    pack: (files) =>
      Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${name}.nii.gz`, gzipSync(bytes)])),
  },
]
