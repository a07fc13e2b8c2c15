// Explains one held-out sample, with the model of a fold that did not train on it.
import type { Parsed } from '#shared/api/contract'
import { range } from '#shared/arrays'
import { shortestFloat32 } from '#shared/csv'
import { InputError } from '#shared/errors'
import type { SampleRises } from '#shared/explain/jobs'
import { evenlyFrom } from '#shared/explain/pairs'
import { channelSwapFor, layoutOf, type Cut, type Layout } from '#shared/explain/parts'
import type { SampleExplanation } from '#shared/explain/sample'
import { formatCount } from '#shared/format'
import { UNLABELLED } from '#shared/samples/dataset'
import { decided } from '#shared/scores/scoring'
import type { CsvColumns } from '#shared/tasks/csv'
import { reportOf } from '#shared/tasks/reports'
import { truthOfSamples } from '../../datasets/answers'
import { Signals } from '../../datasets/cache'
import { imageSketch } from '../../datasets/pictures/sketch'
import { reduce } from '../../datasets/signals/plots'
import type { StoredFold } from '../../store/tables/folds'
import { askTrainer, type Shipping } from '../exchange/shipping'
import { donorsOfSample } from './effort'
import { inputOf } from './input'
import { cutsOf, openModels, withFindings, type Models } from './models'

const MOST_TRACES = 12

type Place = Pick<SampleExplanation, 'sample' | 'previous' | 'next'> & { fold: StoredFold }

function findSample(models: Models, { sample: asked, fold: only }: Parsed<'explainSample'>): Place {
  const { samples } = models.dataset
  const folds = models.folds.filter(({ index }) => (only ?? index) === index)
  if (folds.length === 0) throw new InputError(`The run has no finished fold ${only}. Folds are numbered from 0.`)
  // For each sample, the first of those folds that holds it out.
  const holders = new Int32Array(samples).fill(-1)
  for (let place = folds.length - 1; place >= 0; place--) {
    for (const own of models.heldOutBy(folds[place])) holders[own] = place
  }
  const sample = asked ?? holders.findIndex((place) => place >= 0)
  if (sample >= samples) {
    const whose = models.record.test ? "test set's" : "dataset's"
    throw new InputError(`There is no sample ${sample}. The ${whose} ${formatCount(samples)} are numbered from 0.`)
  }
  const previous = holders.findLastIndex((place, own) => own < sample && place >= 0)
  const next = holders.findIndex((place, own) => own > sample && place >= 0)
  if (holders[sample] < 0) {
    const which = only === undefined ? 'No finished fold holds' : `Fold ${only} does not hold`
    throw new InputError(`${which} out sample ${sample}. Try sample ${next < 0 ? previous : next}.`)
  }
  return {
    sample,
    previous: previous < 0 ? null : previous,
    next: next < 0 ? null : next,
    fold: folds[holders[sample]],
  }
}

function readSample(path: string, sample: number): Float32Array {
  const signals = new Signals(path)
  try {
    return signals.read(sample)
  } finally {
    signals.close()
  }
}

function wordsIn(columns: CsvColumns | undefined, headed: RegExp): string {
  const cells = columns?.cellsOf(0).filter((_, place) => headed.test(columns.header[place])) ?? []
  return cells.map((cell) => (typeof cell === 'number' ? Number(cell.toPrecision(5)) : cell)).join(', ')
}

function describeAnswer(
  models: Models,
  { sample, fold }: Place,
  outputs: number[],
): Record<'label' | 'predicted', string> {
  const { labelling, record } = models
  const { csv } = reportOf(record.settings)
  const said = { ...truthOfSamples(labelling, [sample], record.classes), outputs: Float32Array.from(outputs) }
  const answers = decided(record.settings, said, fold.result?.threshold)
  const label = wordsIn(csv.truth?.(answers), /^truth/)
  return { label: label === UNLABELLED ? '' : label, predicted: wordsIn(csv.answer(answers), /^predicted/) }
}

/** Of channels that were replaced together, the first. */
function channelIn(values: Float32Array, { shape: { length } }: Layout, { channels: [first] }: Cut): Float32Array {
  return values.subarray(first * length, (first + 1) * length)
}

export async function explainSample(shipping: Shipping, request: Parsed<'explainSample'>): Promise<SampleExplanation> {
  const models = openModels(shipping, request.id)
  const { record, labelling, groupNames } = models
  const layout = layoutOf(inputOf(record), request)
  const place = findSample(models, request)
  const { sample, fold } = place
  const values = readSample(models.findSignals(), sample)

  const cuts = cutsOf(layout)
  const stretches = layout.times.map(({ cut }) => cut)
  const cells = range(Math.min(MOST_TRACES, layout.channels.length)).flatMap(() => stretches)
  const others = models.donorsOf(fold).pool.filter((own) => own !== sample)
  const donors = evenlyFrom(others, Math.min(others.length, donorsOfSample(record, [...cuts, ...cells])))
  const trial = { ...models.modelOf(fold), samples: donors.map(() => sample), donors }
  const detail = { channels: layout.channels.length, most: MOST_TRACES, stretches }
  const found = await askTrainer<SampleRises>(shipping, {
    kind: 'explain',
    job: { of: 'sample', trial, shape: layout.shape, cuts, detail, channelSwap: channelSwapFor(layout, request) },
  })

  const measured = withFindings(
    layout,
    found.rises.map((drop) => ({ drop })),
  )
  const mostFirst = (a: { drop: number }, b: { drop: number }): number => b.drop - a.drop
  const channels = layout.channels.map((part) => {
    const [first, end] = part.cut.channels
    return layout.input === 'table' && end - first === 1 ? { ...part, value: shortestFloat32(values[first]) } : part
  })
  return {
    ...place,
    fold: fold.index,
    group: labelling.groups && groupNames[labelling.groups[sample]],
    ...describeAnswer(models, place, found.outputs),
    loss: found.loss,
    donors: donors.length,
    input: layout.input,
    units: layout.units,
    channelSwap: found.channelSwap,
    channels: measured(channels).sort(mostFirst),
    times: measured(layout.times).sort(mostFirst),
    bands: measured(layout.bands).sort(mostFirst),
    regions: measured(layout.regions).sort(mostFirst),
    traces: found.cells.map(({ cut, rises }) => ({
      name: layout.channels[cut].name,
      index: cut,
      signal: reduce(channelIn(values, layout, cuts[cut])).map(shortestFloat32),
      drops: rises,
    })),
    ...(layout.shape.image ? imageSketch(values, layout.shape.channels, layout.shape.image) : { picture: null }),
  }
}
