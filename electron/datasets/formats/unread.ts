// Kinds of file that labs have and Foldwise does not read, each with the shortest way to one that it does.
import { basename } from 'node:path'
import { groupBy } from '#shared/arrays'
import { listSome } from '#shared/format'

interface UnreadKind {
  name: string
  /** Of the file's or the folder's name. */
  pattern: RegExp
  advice: string
}

const endsIn = (extensions: string): RegExp =>
  new RegExp(`\\.(${extensions.replaceAll('.', '\\.').replaceAll(' ', '|')})$`, 'i')

const kind = (name: string, extensions: string, advice: string): UnreadKind => ({
  name,
  pattern: endsIn(extensions),
  advice,
})

const toEdf = (reader: string): string =>
  `Export it as EDF from the program that made it, or with MNE: mne.io.${reader}("FILE").export("FILE.edf")`
const TO_WAV = 'Save it as WAV in Audacity, or run: ffmpeg -i FILE FILE.wav'
const TO_PNG = 'Save it as PNG, as ImageMagick does for a whole folder: magick mogrify -format png *'
const TO_TIFF = 'Open it in Fiji and save it as TIFF, or run: bfconvert FILE FILE.ome.tif'
const TO_CSV = 'Export it as CSV from the program that made it'

const KINDS: readonly UnreadKind[] = [
  kind(
    "MNE's FIF",
    'fif fif.gz',
    'Export it with MNE: mne.io.read_raw_fif("FILE").export("FILE.edf"), or epochs.export("FILE.set")',
  ),
  kind('GDF', 'gdf', 'Convert it with BioSig: save2gdf -f=EDF FILE FILE.edf'),
  kind('a Neuroscan or ANT recording', 'cnt', toEdf('read_raw_cnt')),
  kind('an EGI recording', 'mff', toEdf('read_raw_egi')),
  kind('a Curry recording', 'cdt dap', toEdf('read_raw_curry')),
  kind('a CTF recording', 'ds meg4', toEdf('read_raw_ctf')),
  kind('a KIT recording', 'sqd con', toEdf('read_raw_kit')),
  kind('SNIRF', 'snirf', toEdf('read_raw_snirf')),
  kind(
    "Lab Streaming Layer's XDF",
    'xdf xdfz',
    'Import it in EEGLAB and save it as .set, or in MNELAB and export it as EDF',
  ),
  kind(
    'a recording of Spike2, Biopac, LabChart or Micromed',
    'smr smrx acq adicht trc',
    'Export it as EDF or MAT from that program',
  ),
  kind(
    'a recording of Axon, Intan, Blackrock, Plexon or Neuralynx',
    'abf rhd rhs ns2 ns3 ns5 ns6 plx pl2 ncs',
    "Load it with its maker's reader for MATLAB, and save the signals as MAT",
  ),
  kind(
    'Neurodata Without Borders',
    'nwb',
    'It is HDF5 inside: copy it to FILE.h5, and choose the signals with data.array',
  ),
  kind('C3D motion capture', 'c3d', 'Export it as CSV, as Mokka does'),
  kind("LabVIEW's TDMS", 'tdms', 'Open it with the TDM add-in for Excel, and save it as .xlsx'),
  kind('compressed sound', 'mp3 m4a aac ogg opus flac wma amr', TO_WAV),
  kind('sound in AIFF, AU, CAF or SPHERE', 'aif aiff aifc au caf sph', TO_WAV),
  kind(
    'a video',
    'mp4 avi mov mkv webm wmv',
    'Take its frames with ffmpeg -i FILE %05d.png, or its sound with ffmpeg -i FILE FILE.wav',
  ),
  kind('a picture in BMP, GIF, WebP, HEIC, AVIF, JPEG 2000 or PNM', 'bmp gif webp heic heif avif jp2 pgm ppm', TO_PNG),
  kind("a microscope's own format", 'czi lif nd2 lsm oib oir vsi ims mrc', TO_TIFF),
  kind('a whole-slide image', 'svs ndpi mrxs', 'Export tiles of it as PNG, as QuPath does'),
  kind("FreeSurfer's MGH", 'mgh mgz', 'Convert it: mri_convert FILE FILE.nii.gz'),
  kind('MINC', 'mnc mnc.gz', 'Convert it: mnc2nii FILE FILE.nii'),
  kind("Philips's PAR/REC", 'par', 'Convert it: dcm2niix -z y FILE'),
  kind('an Analyze or NIfTI pair', 'hdr img img.gz', 'Open the .hdr in ITK-SNAP or 3D Slicer, and save it as .nii.gz'),
  kind('Zarr or N5', 'zarr n5', 'Open it in Fiji and save it as TIFF'),
  kind('an older or binary workbook, or a sheet of another program', 'xls xlsb ods numbers', 'Save it as .xlsx'),
  kind("R's own format", 'rds rdata rda', 'Write the table in R: write.csv(table, "FILE.csv", row.names = FALSE)'),
  kind('a table of SPSS, Stata or SAS', 'sav zsav dta sas7bdat xpt', TO_CSV),
  kind(
    'Arrow or Feather',
    'feather arrow',
    'Write it as Parquet: pandas.read_feather("FILE").to_parquet("FILE.parquet")',
  ),
  kind(
    'a layout of NIfTI files',
    'nii nii.gz',
    'To segment them, list them in a manifest.csv with the columns image and mask, or image1, image2 and so on for channels',
  ),
  kind('an archive', 'zip tar tgz tar.gz tar.bz2 tar.xz 7z rar', 'Unpack it, and choose the folder'),
  kind('a compressed file', 'gz bz2 xz zst', 'Unpack it first'),
]

const kindOf = (path: string): UnreadKind | undefined => KINDS.find(({ pattern }) => pattern.test(basename(path)))

/** Without a full stop. Undefined if the kind is not known. */
export function whyUnread(path: string): string | undefined {
  const own = kindOf(path)
  return own && `this is ${own.name}, which Foldwise does not read. ${own.advice}`
}

/** For the commonest kind among them that is known. */
export function whyUnreadAmong(names: readonly string[]): string | undefined {
  const [own, named] =
    [...groupBy(names, kindOf)]
      .filter(([own]) => own)
      .sort(([, a], [, b]) => b.length - a.length)
      .at(0) ?? []
  return own && `${own.name} (${listSome(named ?? [], 1)}), which Foldwise does not read. ${own.advice}`
}
