// The methods paragraph: what was done, from the runs' own records. Runs that share a sentence share it once.
import { range, sum } from '../../arrays'
import { USUAL } from '../../experiment/defaults'
import { isNetwork } from '../../experiment/network'
import type { NetworkSettings } from '../../experiment/schema'
import { valueToText } from '../../experiment/settings'
import { formatCount, plural } from '../../format'
import { describeDevice, describeLibrary } from '../../runs/describe'
import type { AnyRun, Run, ScoredRun, NetworkRun } from '../../runs/run'
import { highestOf } from '../../samples/dataset'
import { SWEEP_CAUTION, type Comparison } from '../../scores/compare/comparison'
import { describeUnpaired, namerFor } from '../../scores/compare/verdict'
import { metricWords } from '../../scores/metrics'
import { describeSweepScore, type Sweep } from '../../sweep/sweep'
import { reportOf } from '../../tasks/reports'
import { BLEND_CLAUSES } from './blend'
import { folding } from '../design-methods'
import type { Subject } from '../tables/tables'
import { dataWords, listOf } from '../words'

function describingData({ data, test, classes, settings }: ScoredRun): string {
  const outputs = reportOf(settings).outputs?.(classes)
  return `the data was ${dataWords(data)}${outputs ? `, ${outputs}` : ''}${test ? `, and the fixed test set was ${dataWords(test)}` : ''}`
}

function innerSplit({ settings, folds, data }: Run): string | undefined {
  const sizes = folds.map((fold) => fold.sizes.validation)
  if (sizes.every((size) => size === 0)) return undefined
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)].map(formatCount)
  const whole = data.groups > 0 && settings.split.by !== 'file' ? ', in whole groups where it had several' : ''
  return `${least === most ? most : `${least} to ${most}`} samples of each training part were set aside as an inner split${whole}`
}

function reading({
  settings: { data },
  data: { rate, lengthRule, length, conventions },
  warnings,
}: ScoredRun): string | undefined {
  const { window, stride = window, offset, missing = 'interpolate', labelMap } = data
  const fitting = { pad: 'padded with their last values', resample: 'stretched linearly', cut: 'cut', refuse: '' }
  const gaps = {
    interpolate: 'missing values were interpolated linearly',
    zero: 'missing values were set to 0',
    drop: 'samples with missing values were left out',
    refuse: '',
  }
  return (
    listOf([
      window !== undefined &&
        `recordings were brought to ${rate} Hz and cut into windows of ${window} s every ${stride} s${offset ? `, from ${offset} s after each annotation's onset` : ''}`,
      conventions?.band &&
        `all were low-passed at ${highestOf(conventions.band)} Hz, as their sampling rates differed${conventions.band.foldsNoise ? ', and the faster ones given synthetic noise up to the level of the slowest' : ''}`,
      warnings.some(({ code }) => code === 'left-out-of-training') &&
        'samples and subjects that the test set had too were left out of training',
      labelMap && `labels were mapped as ${valueToText(labelMap)}, leaving out any others`,
      warnings.some(({ code }) => code === 'missing-values') && gaps[missing],
      lengthRule && `samples were ${fitting[lengthRule]} to ${plural(length, 'point')}`,
    ]) || undefined
  )
}

function scheduling({ schedule: { name, factor, every, at, warmup, patience, minLr } }: NetworkSettings): string {
  return {
    constant: '',
    step: `, multiplied by ${factor} every ${every}`,
    'multi-step': `, multiplied by ${factor} after epochs ${valueToText(at)}`,
    cosine: `, which ${warmup ? `after a linear warm-up of ${warmup} ` : ''}fell along half a cosine to ${minLr}`,
    plateau: `, multiplied by ${factor} after more than ${patience} checks without a gain, down to ${minLr}`,
  }[name]
}

function optimising({ settings, code }: NetworkRun): string {
  const { optimizer, momentum, beta1, lr, weightDecay, clip, classWeights } = settings.train
  const ownBeta = beta1 === undefined ? '' : ` (β₁ = ${beta1})`
  const rule = {
    adam: `Adam${ownBeta}`,
    adamw: `AdamW${ownBeta}`,
    sgd: `SGD with momentum ${momentum}`,
    rmsprop: 'RMSProp',
    adagrad: 'Adagrad',
    adadelta: 'Adadelta',
  }[optimizer]
  const extras = listOf([
    weightDecay > 0 && `weight decay ${weightDecay}`,
    clip !== undefined && `gradients clipped to a norm of ${clip}`,
  ])
  const kind = code?.defines.includes('loss') ? `the loss of ${code.name}` : reportOf(settings).loss(settings)
  const loss = classWeights ? `${kind}, weighted by each class's rarity in the training part,` : kind
  return `${loss} was minimised by ${rule}${extras && `, with ${extras},`} at a learning rate of ${lr}${scheduling(settings)}`
}

const watched = ({ train }: NetworkSettings): string =>
  train.select === 'train-loss' ? 'training loss' : `${metricWords(train.metric)} on the inner split`

function lasting(settings: NetworkSettings): string {
  const { epochs, steps, minutes, batch, patience, threshold } = settings.train
  const limits = [
    epochs && plural(epochs, 'epoch'),
    steps && plural(steps, 'step'),
    minutes && plural(minutes, 'minute'),
  ].filter(Boolean)
  const early = patience
    ? `, or until ${plural(patience, 'check')} in a row of the ${watched(settings)} brought no gain${threshold ? ` over ${threshold}` : ''}`
    : ''
  return `training ran for ${limits.join(' or ')}${limits.length > 1 ? ', whichever came first' : ''}${early}, in even batches of up to ${batch} (seed ${settings.seed})`
}

function selecting(settings: NetworkSettings): string {
  const { select, validateEvery = USUAL.validateEvery, validationBatches } = settings.train
  const norms =
    settings.train.statistics === 'remeasured'
      ? ', with any batch-norm statistics measured afresh on training batches'
      : ''
  if (select === 'last') return `the last weights were used${norms}`
  const checked = select === 'train-loss' ? 'each epoch' : `every ${validateEvery.replace(/^1 /, '')}`
  const part =
    select === 'validation' && validationBatches ? ` on up to ${plural(validationBatches, 'batch', 'batches')}` : ''
  return `the weights with the best ${watched(settings)}, checked ${checked}${part}, were scored${norms}`
}

function modelling({ settings, parameters, warmStart }: NetworkRun): string {
  const { model } = settings
  const dropout = model.dropout > 0 ? `, with dropout of ${model.dropout} before the last layer` : ''
  const shape =
    model.head === 'deep' ? ', with a head of two hidden layers' : (reportOf(settings).model?.(settings) ?? '')
  const start = warmStart
    ? `, started from ${warmStart.source} (${plural(warmStart.loaded.length, 'tensor')} loaded, ${warmStart.frozen.length} frozen)`
    : ''
  return `the model was ${model.name} (${plural(parameters ?? 0, 'parameter')})${shape}${dropout}${start}`
}

const ownCode = ({ code }: Run): string | undefined =>
  code
    ? `the file ${code.name} (SHA-256 ${code.sha256.slice(0, 12)}) defined ${listOf(code.defines.map((part) => `a ${part}`))}`
    : undefined

function cutShort({ folds }: Run): string | undefined {
  const behind = folds.filter(({ endedBy }) => endedBy === 'falling behind').length
  return behind > 0
    ? `${behind} of ${plural(folds.length, 'fold')} ended early for falling behind other trials`
    : undefined
}

const software = ({ runtime }: Run): string =>
  `the software was Foldwise ${runtime.versions.foldwise} with ${describeLibrary(runtime).replace("Foldwise's", 'its own')}, on ${describeDevice(runtime)}`

type Clause<Of = AnyRun> = (run: Of) => string | undefined

const ofTrained =
  (words: Clause<Run>): Clause =>
  (run) =>
    run.kind === 'trained' ? words(run) : undefined
const ofNetworks = (words: Clause<NetworkRun>): Clause =>
  ofTrained((run) => (isNetwork(run.settings) ? words({ ...run, settings: run.settings }) : undefined))
const ofBlends = (words: Clause<Run>): Clause => ofTrained((run) => (isNetwork(run.settings) ? undefined : words(run)))
const ofScored =
  (words: Clause<ScoredRun>): Clause =>
  (run) =>
    run.kind === 'logs' ? undefined : words(run)

const MOST_PREPARATION_CLAUSES = 5

const CLAUSES: Clause[] = [
  ofScored(describingData),
  ofScored(folding),
  ofTrained(innerSplit),
  ofScored(reading),
  ...range(MOST_PREPARATION_CLAUSES).map((place) =>
    ofTrained((run) => reportOf(run.settings).preparation(run).at(place)),
  ),
  ofNetworks(modelling),
  ...BLEND_CLAUSES.map(ofBlends),
  ofTrained((run) => reportOf(run.settings).method?.(run)),
  ofTrained(ownCode),
  ofNetworks(optimising),
  ...[lasting, selecting].map((words) => ofNetworks(({ settings }) => words(settings))),
  ofTrained(cutShort),
  ofTrained(software),
  (run) =>
    run.kind === 'predictions'
      ? 'the predictions were made by another program and imported, so how they were made is not recorded here'
      : undefined,
  (run) =>
    run.kind === 'logs' ? "only another program's logged curves were imported, with no held-out score" : undefined,
  ofScored(({ finishedFolds, foldCount }) =>
    finishedFolds < foldCount
      ? `this was the plan, but only ${finishedFolds} of ${plural(foldCount, 'fold')} had finished`
      : undefined,
  ),
]

function sentences(runs: readonly AnyRun[], clauseOf: (run: AnyRun) => string | undefined): string[] {
  const nameOf = namerFor(runs, (name) => `“${name}”`)
  const sharers = new Map<string, string[]>()
  for (const run of runs) {
    const clause = clauseOf(run)
    if (clause) sharers.set(clause, [...(sharers.get(clause) ?? []), nameOf(run.id)])
  }
  const trained = runs.filter(({ kind }) => kind === 'trained')
  const isOfTrained = (clause: string): boolean =>
    runs.every((run) => (clauseOf(run) === clause) === trained.includes(run))
  return [...sharers].map(([clause, names]) => {
    if (names.length === runs.length) return `${clause[0].toUpperCase()}${clause.slice(1)}.`
    return `For ${names.length > 1 && isOfTrained(clause) ? 'the runs trained with Foldwise' : listOf(names)}, ${clause}.`
  })
}

function searching(sweep: Sweep): string {
  const { name, design, madeTrials, trials } = sweep
  const axes = Object.entries(design.vary).map(([key, values]) =>
    Array.isArray(values)
      ? `${key} (${values.map((value) => valueToText(value ?? 'its default')).join('; ')})`
      : `${key} (${values.count ? `${values.count} values from ` : ''}${values.from} to ${values.to}${values.log ? ', on a log scale' : ''})`,
  )
  const method = design.method === 'grid' ? 'a grid search' : `a random search (seed ${design.seed})`
  const [checked, behind] = (['foldsChecked', 'foldsBehind'] as const).map((key) =>
    sum(trials.map((trial) => trial[key])),
  )
  const early = design.stopPoor
    ? ` A trial's fold was to be ended at a quarter, a half or three quarters of its steps if its best inner ${metricWords(design.metric)} was worse than the median of the trials that had finished the same fold before it began. ${plural(checked, 'fold')} had the three such trials that this took, and ${behind} of them ended early.`
    : ''
  return `The sweep “${name}” was ${method} of ${plural(madeTrials, 'trial')} over ${listOf(axes)}, all on the same folds.${early} Its score is nested: ${describeSweepScore(sweep).replace(/^./, (first) => first.toLowerCase())}`
}

function testing({ metric, margin, pairs, unpaired }: Comparison): string[] {
  const methods = new Set(pairs.map(({ method }) => method))
  const units = listOf([...new Set(pairs.filter(({ method }) => method === 'bootstrap').map(({ unit }) => unit))])
  return [
    `Scores are the mean and sample sd of the ${metricWords(metric)} over finished folds.`,
    methods.has('corrected t-test') &&
      "Runs with the same held-out sets were compared by a two-sided paired t-test with Nadeau and Bengio's correction, on the folds that both had finished.",
    methods.has('bootstrap') &&
      `Runs scored on one set of samples were compared by a paired percentile bootstrap of its ${units} and of each run's trained models.`,
    pairs.some(({ models }) => Math.min(...models) < 2) &&
      'Where a run has one model, a difference is between trained models and not between methods.',
    pairs.length > 1 && `The p-values of the ${pairs.length} pairs were adjusted by Holm's method.`,
    pairs.length > 0 && `Differences within ±${margin} count as practically equal.`,
    unpaired.length > 0 &&
      `${plural(unpaired.length, 'pair')} of runs could not be paired, and ${unpaired.length > 1 ? 'were' : 'was'} not tested.`,
  ].filter((sentence) => sentence !== false)
}

export const methodsOf = ({ runs, sweeps, comparison }: Subject): string =>
  [
    ...CLAUSES.flatMap((clauseOf) => sentences(runs, clauseOf)),
    ...sweeps.map(searching),
    ...(runs.some(({ kind }) => kind !== 'logs') ? testing(comparison) : []),
  ].join(' ')

/** What a reader should know beside the scores. */
export function cautionsOf({ runs, sweeps, comparison, leftOut }: Subject): string[] {
  const nameOf = namerFor(runs, (name) => `“${name}”`)
  const messages = [...new Set(runs.flatMap(({ warnings }) => warnings.map(({ message }) => message)))]
  return [
    ...(comparison.sweeps.length > 0 ? [SWEEP_CAUTION] : []),
    ...sweeps.flatMap(({ warnings }) =>
      warnings.flatMap(({ code, message }) => (code === 'trials-deleted' ? message : [])),
    ),
    ...(leftOut > 0
      ? [`Only the trials that ranked best on their inner splits are compared; ${leftOut} more are not.`]
      : []),
    ...messages.map((message) => {
      const about = runs.filter(({ warnings }) => warnings.some((warning) => warning.message === message))
      return about.length === runs.length ? message : `${listOf(about.map(({ id }) => nameOf(id)))}: ${message}`
    }),
    ...(runs.length > 2 ? describeUnpaired(comparison) : []),
  ]
}
