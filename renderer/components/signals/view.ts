import { ofAnyData, ofRecordings, ofTables } from '#shared/experiment/reading'
import { dataKeysIn, type KindView, type ReadingSection } from '../data/kind-view'
import SignalsPreview from './SignalsPreview.vue'

function columnKeys(path: string, mayBeFiles: boolean): string[] {
  if (/\.npz$/i.test(path)) return ['data.array', 'data.label', 'data.group']
  if (/\.(csv|tsv|txt|arff)$/i.test(path)) return dataKeysIn(ofTables).filter((key) => key !== 'data.array')
  return mayBeFiles ? ['data.label', 'data.group', 'data.ignore'] : []
}

function readingSections(path: string, isAsked: (key: string) => boolean, format?: string): ReadingSection[] {
  const isFolderOfFiles = !/\.\w{2,4}$|^builtin:/.test(path) && format !== '.npy folder'
  // Any signals may be given a rate.
  const isRecorded = dataKeysIn(ofRecordings).some((key) => key !== 'data.rate' && isAsked(key))
  const mayBeFiles = isRecorded || isFolderOfFiles || /\.(csv|tsv|txt|edf|bdf)$/i.test(path)
  return [
    { title: 'Columns', keys: columnKeys(path, mayBeFiles) },
    { title: 'Recordings and files', keys: mayBeFiles ? dataKeysIn(ofRecordings) : [] },
    { title: 'Labels, gaps and lengths', keys: [...(mayBeFiles ? [] : ['data.rate']), ...dataKeysIn(ofAnyData)] },
  ]
}

export const signalsView: KindView = {
  preview: SignalsPreview,
  balanceTitle: 'Samples by class',
  readingSections,
  optionsOfNewData: ['label', 'ignore', 'channels', 'pick', 'rate', 'window', 'stride', 'annotations', 'subject'],
  trainingLimit: 'train.epochs',
}
