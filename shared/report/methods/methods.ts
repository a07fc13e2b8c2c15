// The methods section: what was done, from the runs' own records.
import { range } from '../../arrays'
import { plural } from '../../format'
import { describeDevice } from '../../runs/describe'
import { samplesKeyOf, type Run, type ScoredRun } from '../../runs/run'
import { reportOf } from '../../tasks/reports'
import { isMerged, type Contents } from '../contents'
import { folding } from '../design-methods'
import { referencesIn } from '../references'
import { listOf } from '../words'
import { BLEND_CLAUSES } from './blend'
import { ofScored, ofTrained, sentences, type Clause } from './clause'
import { DATA_CLAUSES, READING_CLAUSES } from './data'
import { NETWORK_CLAUSES } from './networks'
import { statisticsOf, thresholding } from './statistics'
import { searching } from './sweeps'

export interface Paragraph {
  heading: string
  text: string
}

const MOST_PREPARATION_CLAUSES = 5
const HASH_DIGITS = 12

const PREPARATION_CLAUSES = range(MOST_PREPARATION_CLAUSES).map((place) =>
  ofTrained((run) => reportOf(run.settings).preparation(run).at(place)),
)

const leaking = ({ leaks }: ScoredRun): string | undefined =>
  leaks.length > 0
    ? 'this design let training and test data share information, so its scores are optimistic'
    : undefined

const unfinished = ({ finishedFolds, foldCount }: ScoredRun): string | undefined =>
  finishedFolds < foldCount ? `only ${finishedFolds} of the ${plural(foldCount, 'fold')} had finished` : undefined

const imported: Clause = ({ kind }) =>
  ({
    trained: undefined,
    predictions:
      'the predictions were made by another program and imported, so its preprocessing, model and tuning are not recorded here',
    logs: "only another program's logged curves were imported, with no held-out score",
  })[kind]

const ownCode = ({ code }: Run): string | undefined =>
  code
    ? `custom code (${code.name}, SHA-256 ${code.sha256.slice(0, HASH_DIGITS)}) defined ${listOf(code.defines.map((part) => `a ${part}`))}`
    : undefined

function software({ runtime }: Run): string {
  const { foldwise, node, electron } = runtime.versions as Partial<Record<string, string>>
  const libraries = {
    tensorflow: `TensorFlow ${runtime.version}`,
    javascript: `TensorFlow.js ${runtime.version}`,
    webgpu: 'WebGPU',
    kernels: undefined,
  }
  const used = listOf([libraries[runtime.backend], electron && `Electron ${electron}`, node && `Node.js ${node}`])
  return `the analysis used Foldwise ${foldwise}${used && ` (${used})`} on ${describeDevice(runtime)}`
}

function fingerprinting({ data, test }: ScoredRun): string {
  const printOf = (own: ScoredRun['data']): string => `${samplesKeyOf(own).slice(0, HASH_DIGITS)} (“${own.name}”)`
  return `the SHA-256 fingerprint of the data begins ${printOf(data)}${test ? `, and that of the test set ${printOf(test)}` : ''}`
}

function merging(contents: Contents): string[] {
  const quoted = (name: string): string => `“${name}”`
  const each = Object.entries(contents.merge).map(
    ([name, members]) => `${listOf(members.map(quoted))} as ${quoted(name)}`,
  )
  return isMerged(contents)
    ? [`Models were trained on the original classes, which were merged only for scoring: ${each.join('; ')}.`]
    : []
}

const MODEL_CLAUSES = [
  ...NETWORK_CLAUSES.model,
  ...BLEND_CLAUSES.model,
  ofTrained((run) => reportOf(run.settings).method?.(run)),
  ofTrained(ownCode),
  ...NETWORK_CLAUSES.training,
  imported,
]

export function methodsOf(contents: Contents): Paragraph[] {
  const { runs, sweeps, version } = contents
  const isTrainedByThis = runs.some((run) => run.kind === 'trained' && run.runtime.versions.foldwise === version)
  const parts = {
    Data: [...sentences(runs, DATA_CLAUSES), ...merging(contents)],
    Preprocessing: sentences(runs, [...READING_CLAUSES, ...PREPARATION_CLAUSES]),
    Design: sentences(runs, [folding, leaking, unfinished].map(ofScored)),
    Models: sentences(runs, MODEL_CLAUSES),
    'Model selection': [
      ...sentences(runs, [...NETWORK_CLAUSES.selection, ...BLEND_CLAUSES.selection, ofTrained(thresholding)]),
      ...sweeps.flatMap(searching),
    ],
    Statistics: statisticsOf(contents),
    Software: [
      ...sentences(runs, [ofTrained(software)]),
      ...(isTrainedByThis ? [] : [`This report was made with Foldwise ${version}.`]),
      ...sentences(runs, [ofScored(fingerprinting)]),
    ],
  }
  return Object.entries(parts).flatMap(([heading, own]) => (own.length > 0 ? { heading, text: own.join(' ') } : []))
}

export const referencesOf = (methods: readonly Paragraph[]): string[] =>
  referencesIn(methods.map(({ text }) => text).join(' '))
