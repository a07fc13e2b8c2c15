// Finds the channels of new data that lie far outside the training data's range. People differ, and units differ by more.
import { groupBy, median, range } from '#shared/arrays'
import type { DataRange, Departure } from '#shared/prediction/range'
import type { Signals } from '../cache'
import { measure, rounded, type Measured } from './ranges'

/** A size is far when it is this many times beyond an end of the range, and a mean when it is this many ranges beyond. */
const FAR = { size: 3, mean: 5 }
/** By how much a median size must be off. One electrode can be off by the first, which therefore needs more evidence. */
const FACTOR = { least: 5, sure: 15 }
/** A subject or recording is judged if it has enough samples, by the share of them that is far. */
const GROUP = { fewest: 5, least: 0.25, sure: 0.9 }
/** Samples that belong to nothing which was found far must be this much further out, and this share of all. */
const SCATTERED = { further: 10, share: 0.1 }
/** A feature that takes both signs is now and then near 0, so only this many such samples say that it is too small. */
const FEWEST_NEAR_ZERO = 20

/** Units differ by powers of ten, and people by some factor on top of that. */
function likelyFactor(ratio: number, isImage: boolean): number {
  const usual = [10 ** Math.round(Math.log10(ratio)), ...(isImage ? [255, 1 / 255] : [])]
  // Small factors are often those of other units, as 18 is between mmol/l and mg/dl.
  const leeway = Math.max(ratio, 1 / ratio) < 30 ? 1.4 : 2.2
  const near = usual.findLast((factor) => Math.abs(Math.log(ratio / factor)) < Math.log(leeway))
  return near === undefined ? rounded(ratio, 2) : rounded(near, 3)
}

/** In the order in which they are tried, since a wrong unit moves the mean too. */
const KINDS = ['larger', 'smaller', 'shifted'] as const

/** One way in which one channel may be off. */
interface Test {
  values: Float32Array
  usual: number
  /** It says nothing of fewer samples. */
  fewest?: number
  isFar(value: number, further: number): boolean
  /** Of the median of a subject or recording. */
  isOff(found: number, factor: number): boolean
}

function testsFor(
  { means, sizes }: Measured['channels'][number],
  { mean, size: [low, middle, high] }: DataRange['channels'][number],
  isLone: boolean,
): Record<(typeof KINDS)[number], Test> {
  const usual = middle || high
  const width = mean[2] - mean[0] + (isLone ? 0 : high)
  // The range is stored with six digits.
  const isShifted = (value: number, further: number): boolean =>
    Math.max(mean[0] - value, value - mean[2]) > further * FAR.mean * width + 1e-5 * Math.abs(value)
  return {
    larger: {
      values: sizes,
      usual,
      isFar: (value, further) => high > 0 && value > further * FAR.size * high,
      isOff: (found, factor) => found > factor * usual,
    },
    smaller: {
      values: sizes,
      usual,
      fewest: isLone && mean[0] <= 0 && mean[2] >= 0 ? FEWEST_NEAR_ZERO : undefined,
      isFar: (value, further) => value < low / (further * FAR.size),
      isOff: (found, factor) => found < usual / factor,
    },
    shifted: { values: means, usual: mean[1], isFar: isShifted, isOff: (found) => isShifted(found, 1) },
  }
}

const medianAt = ({ values }: Test, places: readonly number[]): number => median(places.map((place) => values[place]))

/** For each channel, whether these samples are far. A moderate factor counts if most channels have it, or nearly all samples. */
function judge(tests: readonly Test[], places: readonly number[]): boolean[] {
  if (places.length < GROUP.fewest) return []
  const medians = tests.map((test) => medianAt(test, places))
  const areOff = tests.map((test, channel) => test.isOff(medians[channel], FACTOR.least))
  const areMostOff = areOff.filter(Boolean).length > tests.length / 2
  return tests.map((test, channel) => {
    const share = places.filter((place) => test.isFar(test.values[place], 1)).length / places.length
    const isClear = areMostOff || share >= GROUP.sure || test.isOff(medians[channel], FACTOR.sure)
    return areOff[channel] && share >= GROUP.least && isClear && places.length >= (test.fewest ?? 0)
  })
}

interface Failing {
  /** Among the measured samples. */
  places: readonly number[]
  where: string[]
}

/** For each channel: the subjects or recordings that are far, or else the data as a whole, or else single samples. */
function findFailing(tests: readonly Test[], groups: Map<string | undefined, number[]>, all: number[]): Failing[] {
  const judged = [...groups].map(([name, places]) => ({ name, places, areFar: judge(tests, places) }))
  const asWhole = groups.size > 1 ? judge(tests, all) : []
  return tests.map((test, channel) => {
    const far = judged.filter(({ areFar }) => areFar[channel])
    if (far.length > 0) {
      const where = far.length < groups.size ? far.flatMap(({ name }) => name ?? []) : []
      return { places: far.flatMap(({ places }) => places), where }
    }
    if (asWhole[channel]) return { places: all, where: [] }
    const scattered = all.filter((place) => test.isFar(test.values[place], SCATTERED.further))
    const areEnough = scattered.length >= Math.max(test.fewest ?? 0, SCATTERED.share * all.length)
    return { places: areEnough ? scattered : [], where: [] }
  })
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
  const groups = groupBy(all, (place) => groupOf(samples[place]))
  const byChannel = channels
    .slice(0, trained.channels.length)
    .map((own, index) => testsFor(own, trained.channels[index], isLone))
  const departures: Departure[] = []
  for (const tried of KINDS) {
    const tests = byChannel.map((own) => own[tried])
    const scaled = new Set(tried === 'shifted' ? departures.map(({ index }) => index) : [])
    findFailing(tests, groups, all).forEach(({ places, where }, index) => {
      if (places.length === 0 || scaled.has(index)) return
      const { usual } = tests[index]
      const found = medianAt(tests[index], places)
      const kind = tried === 'smaller' && found === 0 ? 'flat' : tried
      const hasFactor = kind === 'larger' || kind === 'smaller'
      departures.push({
        channel: names[index],
        index,
        kind,
        found: rounded(found, 3),
        usual: rounded(usual, 3),
        factor: hasFactor ? likelyFactor(found / usual, signals.image !== undefined) : null,
        share: rounded(places.length / all.length, 3),
        where,
      })
    })
  }
  return departures
}
