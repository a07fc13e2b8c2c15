import { describeShape, formatCount, plural } from '#shared/format'
import type { DatasetInfo } from '#shared/samples/dataset'
import { sourcesOf, type KindView } from '../data/kind-view'
import { labelWordsOf } from '../data/labels'
import SignalsPreview from './SignalsPreview.vue'

function describe(dataset: DatasetInfo): string {
  const { samples, rate, groups } = dataset
  const atRate = rate === undefined ? '' : ` at ${formatCount(rate)} Hz`
  const unknown = groups.length === 0 ? '; the subjects are not known' : ''
  const labels = labelWordsOf(dataset).describe(dataset)
  return `${plural(samples, 'sample')}${sourcesOf(dataset)}, each ${describeShape(dataset)}${atRate}, ${labels}${unknown}.`
}

export const signalsView: KindView = {
  preview: SignalsPreview,
  describe,
  balanceTitle: 'Samples by class',
  optionsOfNewData: [
    'header',
    'label',
    'group',
    'ignore',
    'decimal',
    'layout',
    'sheet',
    'array',
    'axes',
    'channels',
    'pick',
    'rate',
    'window',
    'stride',
    'annotations',
    'files',
    'subject',
  ],
  trainingLimit: 'train.epochs',
}
