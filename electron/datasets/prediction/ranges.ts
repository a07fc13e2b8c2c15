// Measures how large each channel is, in the training data and in new data, and finds where the two are far apart.
import { groupBy, median, range, spreadOver } from '#shared/arrays'
import type { DataRange, Departure, Usual } from '#shared/prediction/range'
import { randomFor } from '#shared/random'
import type { Signals } from '../cache'
import { meanAndVariance } from '../dsp/statistics'

/** Samples are drawn up to these many, these many values, and these many means. */
const MOST = { samples: 20_000, values: 2 ** 26, means: 2 ** 21 }
/** The ends of the training data's range. Flat stretches are commoner than bursts, so more is left out below. */
const ENDS = { mean: [0.01, 0.99], size: [0.05, 0.99] }
/** A size is far when it is this many times beyond an end, and a mean when it is this many ranges beyond. */
const FAR = { size: 3, mean: 5 }
/** A recording's median must be off by this factor as well. People differ by less, and units by more. */
const LEAST_FACTOR = 5
/** A subject or recording is judged if it has this many samples, and found far if this share of them is. */
const GROUP = { fewest: 5, share: 0.25 }
/** Samples that belong to nothing which was found far must be this much further out, and this share of all. */
const SCATTERED = { further: 10, share: 0.1 }

interface Measured {
  samples: number[]
  /** Each channel is one value, as a feature of a table is. */
  isLone: boolean
  /** For each channel, a value for each of those samples. */
  channels: { means: Float32Array; sizes: Float32Array }[]
}

/** One from each of evenly long stretches. Equal steps could keep meeting the same class. */
function drawSamples(all: number, count: number): number[] {
  const random = randomFor('range')
  return spreadOver(all, count).map(
    (first, index, firsts) => first + Math.floor(random.uniform() * ((firsts.at(index + 1) ?? all) - first)),
  )
}

function measure(signals: Signals, of: DataRange['of']): Measured {
  const width = signals.channels * signals.length
  const count = of === 'feature' ? width : signals.channels
  const length = width / count
  const most = Math.ceil(Math.min(MOST.samples, MOST.values / width, MOST.means / count))
  const samples = drawSamples(signals.samples, Math.min(signals.samples, most))
  const channels = range(count).map(() => ({
    means: new Float32Array(samples.length),
    sizes: new Float32Array(samples.length),
  }))
  const values = new Float32Array(width)
  samples.forEach((sample, place) => {
    signals.read(sample, values)
    channels.forEach(({ means, sizes }, channel) => {
      const { mean, variance } = meanAndVariance(values.subarray(channel * length, (channel + 1) * length))
      means[place] = mean
      sizes[place] = length > 1 ? Math.sqrt(variance) : Math.abs(mean)
    })
  })
  return { samples, isLone: length === 1, channels }
}

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits))

function usualOf(values: Float32Array, [below, above]: number[]): Usual {
  const sorted = values.toSorted()
  const at = (share: number): number => rounded(sorted[Math.round(share * (sorted.length - 1))], 6)
  // What is nearly always the same, such as a rare flag, has its exceptions as its range.
  return at(below) === at(above) ? [at(0), at(0.5), at(1)] : [at(below), at(0.5), at(above)]
}

export const rangeOf = (signals: Signals, of: DataRange['of']): DataRange => ({
  of,
  channels: measure(signals, of).channels.map(({ means, sizes }) => ({
    mean: usualOf(means, ENDS.mean),
    size: usualOf(sizes, ENDS.size),
  })),
})

/** Units differ by powers of ten, and people by some factor on top of that. */
function likelyFactor(ratio: number, isImage: boolean): number {
  const usual = [10 ** Math.round(Math.log10(ratio)), ...(isImage ? [255, 1 / 255] : [])]
  const near = usual.findLast((factor) => Math.abs(Math.log(ratio / factor)) < Math.log(2.2))
  return near === undefined ? rounded(ratio, 2) : rounded(near, 3)
}

type Own = Measured['channels'][number]
type Trained = DataRange['channels'][number]

interface Test {
  kind: Departure['kind']
  values: Float32Array
  usual: number
  isFar(value: number, further: number): boolean
  /** Of the median of a subject or recording. */
  isOff(found: number): boolean
}

/** In the order in which they are tried, since a wrong unit moves the mean too. */
function testsFor({ means, sizes }: Own, { mean, size }: Trained, isLone: boolean): Test[] {
  const [low, middle, high] = size
  const usual = middle || high
  const width = mean[2] - mean[0] + (isLone ? 0 : high)
  const isShifted = (value: number, further: number): boolean =>
    Math.max(mean[0] - value, value - mean[2]) > further * FAR.mean * width + 1e-5 * Math.abs(value)
  return [
    {
      kind: 'larger',
      values: sizes,
      usual,
      isFar: (value, further) => high > 0 && value > further * FAR.size * high,
      isOff: (found) => found > LEAST_FACTOR * usual,
    },
    {
      kind: 'smaller',
      values: sizes,
      usual,
      isFar: (value, further) => value < low / (further * FAR.size),
      isOff: (found) => found < usual / LEAST_FACTOR,
    },
    { kind: 'shifted', values: means, usual: mean[1], isFar: isShifted, isOff: (found) => isShifted(found, 1) },
  ]
}

/** Places among the measured samples, by the name of their subject or recording. */
type Groups = Map<string | undefined, number[]>

function failing(test: Test, groups: Groups, all: readonly number[]): { places: number[]; where: string[] } {
  const { values } = test
  const isGroupFar = (places: readonly number[]): boolean =>
    places.length >= GROUP.fewest &&
    places.filter((place) => test.isFar(values[place], 1)).length >= GROUP.share * places.length &&
    test.isOff(median(places.map((place) => values[place])))
  const far = [...groups].filter(([, places]) => isGroupFar(places))
  const places = far.flatMap(([, own]) => own)
  if (far.length === 0 && isGroupFar(all)) return { places: [...all], where: [] }
  if (far.length > 0) return { places, where: far.length < groups.size ? far.flatMap(([name]) => name ?? []) : [] }
  const scattered = all.filter((place) => test.isFar(values[place], SCATTERED.further))
  return { places: scattered.length >= SCATTERED.share * all.length ? scattered : [], where: [] }
}

/** `groupOf` names a sample's subject or recording, so that one file in another unit is found among many. */
export function findDepartures(
  signals: Signals,
  trained: DataRange,
  names: readonly string[],
  groupOf: (sample: number) => string | undefined,
): Departure[] {
  const { samples, isLone, channels } = measure(signals, trained.of)
  const all = range(samples.length)
  const groups: Groups = groupBy(all, (place) => groupOf(samples[place]))
  return channels.slice(0, trained.channels.length).flatMap((own, index): Departure[] => {
    const departures: Departure[] = []
    for (const test of testsFor(own, trained.channels[index], isLone)) {
      if (test.kind === 'shifted' && departures.length > 0) break
      const { places, where } = failing(test, groups, all)
      if (places.length === 0) continue
      const found = median(places.map((place) => test.values[place]))
      const kind = test.kind === 'smaller' && found === 0 ? 'flat' : test.kind
      const isScaled = kind === 'larger' || kind === 'smaller'
      departures.push({
        channel: names[index],
        index,
        kind,
        found: rounded(found, 3),
        usual: rounded(test.usual, 3),
        factor: isScaled ? likelyFactor(found / test.usual, signals.image !== undefined) : null,
        share: rounded(places.length / all.length, 3),
        where,
      })
    }
    return departures
  })
}
