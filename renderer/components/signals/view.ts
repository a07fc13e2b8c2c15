import { ofAnyData, ofImages, ofRecordings, ofTables } from '#shared/experiment/reading'
import type { DatasetInfo } from '#shared/samples/dataset'
import { dataKeysIn, type KindView, type ReadingSection } from '../data/kind-view'
import SignalsPreview from './SignalsPreview.vue'

const OF_ARRAYS = ['data.array', 'data.axes']
const OF_TEXT = ['data.header', 'data.decimal']

function columnKeys(path: string, mayBeFiles: boolean): string[] {
  const ofRows = dataKeysIn(ofTables).filter((key) => ![...OF_ARRAYS, 'data.sheet'].includes(key))
  if (/\.(npz|mat|h5|hdf5?|hd5)$/i.test(path)) return [...OF_ARRAYS, 'data.label', 'data.group']
  if (/\.(csv|tsv|txt|arff)$/i.test(path)) return ofRows
  if (/\.xls[xm]$/i.test(path)) return ['data.sheet', ...ofRows]
  if (/\.(parquet|pq)$/i.test(path)) return ofRows.filter((key) => !OF_TEXT.includes(key))
  return mayBeFiles ? ['data.label', 'data.group', 'data.ignore'] : []
}

function readingSections(path: string, isAsked: (key: string) => boolean, dataset?: DatasetInfo): ReadingSection[] {
  const isFolderOfFiles = !/\.\w{2,4}$|\.parquet$|^builtin:/.test(path) && dataset?.format !== '.npy folder'
  // Any signals may be given a rate.
  const isRecorded = dataKeysIn(ofRecordings).some((key) => key !== 'data.rate' && isAsked(key))
  const mayBeFiles =
    isRecorded || isFolderOfFiles || /\.(csv|tsv|txt|xls[xm]|parquet|pq|mat|h5|edf|bdf|vhdr|hea|set|wav)$/i.test(path)
  const ofFiles = dataset?.format === 'files of trials' ? OF_ARRAYS : []
  const columns = [...ofFiles, ...columnKeys(path, mayBeFiles), ...dataKeysIn(ofTables).filter(isAsked)]
  const mayBePictures = dataset?.conventions?.pictures !== undefined || dataKeysIn(ofImages).some(isAsked)
  return [
    { title: columns.includes('data.array') ? 'Arrays' : 'Columns', keys: [...new Set(columns)] },
    { title: 'Recordings and files', keys: mayBeFiles ? dataKeysIn(ofRecordings) : [] },
    { title: 'Pictures', keys: mayBePictures ? dataKeysIn(ofImages) : [] },
    { title: 'Labels, gaps and lengths', keys: [...(mayBeFiles ? [] : ['data.rate']), ...dataKeysIn(ofAnyData)] },
  ]
}

export const signalsView: KindView = {
  preview: SignalsPreview,
  balanceTitle: 'Samples by class',
  readingSections,
  optionsOfNewData: [
    'label',
    'ignore',
    'sheet',
    'array',
    'axes',
    'channels',
    'pick',
    'rate',
    'window',
    'stride',
    'annotations',
    'subject',
  ],
  trainingLimit: 'train.epochs',
}
