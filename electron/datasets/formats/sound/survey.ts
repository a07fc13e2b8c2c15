// Brings WAV files to one rate, bit depth, number of channels and length, or a model would learn the recorder.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, listSome, plural } from '#shared/format'
import type { Band } from '#shared/samples/dataset'
import { describeCoding, type Sound } from '#shared/samples/sound'
import { reportProgress } from '../../../process/progress'
import { describeBand, isFaster, RateSurvey } from '../../recordings/band'
import type { Findings, Source } from '../reader'
import { channelsRead, lengthAt } from './clip'
import { codingName, readHeader, type Coding, type Wav } from './header'
import { readRows } from './samples'

/** A clip is cut if it is more than so many times as long as three in four are. */
const LONGEST_RATIO = 4
const WIDEST_RATE_RATIO = 1000
const EXCERPTS = { files: 8, points: 2048 }
/** Float32 holds no more. */
const FINEST_BITS = 24
/** Near silence, the laws have about the steps of so many bits. */
const BITS_OF_LAW = { 'A-law': 12, 'mu-law': 13 }

const leastOf = (wavs: readonly Wav[], valueOf: (wav: Wav) => number): Wav =>
  wavs.reduce((least, wav) => (valueOf(wav) < valueOf(least) ? wav : least))

const namesOf = (wavs: readonly Wav[]): string =>
  listSome(
    wavs.map(({ path }) => basename(path)),
    3,
  )

function bitsOf({ kind, bits }: Coding): number {
  if (kind === 'float') return FINEST_BITS
  return kind === 'PCM' ? Math.min(bits, FINEST_BITS) : BITS_OF_LAW[kind]
}

function settleSound(wavs: readonly Wav[], source: Source, { notes }: Findings): Sound {
  const known = source.like?.sound
  const fewest = leastOf(wavs, ({ channels }) => channels)
  const channels = known?.channels ?? source.forModel?.channels ?? fewest.channels
  if (!source.pick && wavs.some((wav) => wav.channels > channels)) {
    const whose = known || source.forModel ? 'The training data' : basename(fewest.path)
    const kept = channels === 1 ? 'the first is' : `the first ${channels} are`
    notes.push(`${whose} has ${plural(channels, 'channel')}, so of files with more only ${kept} read.`)
  }
  const rate = source.rate ?? known?.rate ?? leastOf(wavs, (wav) => wav.rate).rate
  if (known) return { ...known, rate }

  const coarse = leastOf(wavs, bitsOf)
  if (source.literal || source.forModel || wavs.every((wav) => bitsOf(wav) === bitsOf(coarse))) {
    return { rate, channels }
  }
  const coarsest = coarse.kind === 'A-law' || coarse.kind === 'mu-law' ? coarse.kind : coarse.bits
  notes.push(
    `The bit depths differ, so all are rounded to ${describeCoding(coarsest)}, as in ${basename(coarse.path)}.`,
  )
  return { rate, channels, coarsest }
}

/** For clips. Recordings get theirs as they are cut. */
function settleBand(wavs: readonly Wav[], source: Source & { sound: Sound }, { notes }: Findings): Band | undefined {
  const slowest = leastOf(wavs, ({ rate }) => rate)
  if (source.like || source.literal || !wavs.some(({ rate }) => isFaster(rate, slowest.rate))) return source.band
  const survey = new RateSurvey()
  const seen = new Map<number, number>()
  for (const wav of wavs) {
    const count = seen.get(wav.rate) ?? 0
    if (count >= EXCERPTS.files || wav.points < 2) continue
    seen.set(wav.rate, count + 1)
    const rows = readRows(wav, channelsRead(wav, source), 0, EXCERPTS.points, source.sound.coarsest)
    rows.forEach((row, channel) => survey.see(channel, wav.rate, row))
  }
  const band = survey.band()
  if (band) notes.push(`${describeBand(band)} ${basename(slowest.path)} has that rate.`)
  return band && { ...band, rate: source.sound.rate }
}

function usualLength(sorted: Float64Array, rule: Source['lengths']): number {
  if (rule === 'cut') return sorted[0]
  const limit = rule === 'pad' ? Infinity : LONGEST_RATIO * sorted[Math.floor(0.75 * (sorted.length - 1))]
  return sorted.findLast((length) => length <= limit) ?? 0
}

/** Undefined under the rules that treat a clip as any other sample. */
function settleLength(all: readonly Wav[], rate: number, source: Source, findings: Findings): number | undefined {
  const { lengths: rule } = source
  const wavs = all.filter(({ points }) => points > 0)
  if (rule === 'resample' || rule === 'refuse' || wavs.length === 0) return undefined
  const sorted = Float64Array.from(wavs, (wav) => lengthAt(rate, wav)).sort()
  const length = source.length ?? source.forModel?.length ?? usualLength(sorted, rule)
  const seconds = (points: number): string => `${Number((points / rate).toPrecision(3))} s`
  const common = `${seconds(length)} (${plural(length, 'point')})`
  findings.lengthRule = rule ?? 'pad'
  if (sorted[0] < length) {
    findings.notes.push(`Shorter clips, from ${seconds(sorted[0])}, are padded with silence to ${common}.`)
  }
  const long = wavs.filter((wav) => lengthAt(rate, wav) > length)
  if (long.length > 0) {
    findings.warnings.push({
      code: 'unequal-lengths',
      message: `${plural(long.length, 'clip')} of up to ${seconds(sorted[sorted.length - 1])} ${long.length > 1 ? 'are' : 'is'} cut to the first ${common}: ${namesOf(long)}. With data.window, all of a long file is used.`,
    })
  }
  return length
}

function describeFiles(wavs: readonly Wav[], source: Source, { rate }: Sound, { notes, warnings }: Findings): void {
  const kinds = new Set(wavs.map((wav) => `${codingName(wav)} at ${formatCount(wav.rate)} Hz`))
  notes.push(`WAV: ${listSome([...kinds], 4)}. Full scale is 1.`)
  const unfinished = wavs.filter(({ isUnfinished }) => isUnfinished)
  if (unfinished.length > 0) {
    warnings.push({
      code: 'unfinished-files',
      message: `The header lacks the true length, as when a recorder or a download was stopped, so all that is there is read: ${namesOf(unfinished)}.`,
    })
  }
  const needed = source.like?.band?.slowest.reduce((a, b) => Math.max(a, b)) ?? source.like?.sound?.rate ?? 0
  const slow = wavs.filter((wav) => isFaster(Math.min(needed, rate), wav.rate))
  if (slow.length > 0) {
    warnings.push({
      code: 'lower-rate',
      message: `The training data was sampled at ${formatCount(needed)} Hz, and these files lack its highest frequencies: ${namesOf(slow)}.`,
    })
  }
}

/** From the headers alone, so that no clip is read twice. */
export function surveyWavs(paths: readonly string[], source: Source, findings: Findings): Partial<Source> {
  const wavs = paths.map((path): Wav => {
    reportProgress('Reading the headers')
    return { ...readHeader(path), chunks: [] }
  })
  const sound = settleSound(wavs, source, findings)
  const odd = wavs.find(({ rate }) => Math.max(rate / sound.rate, sound.rate / rate) > WIDEST_RATE_RATIO)
  if (odd) {
    throw new InputError(
      `${odd.path}, at ${odd.rate} Hz, cannot be brought to ${sound.rate} Hz. Rates may differ up to ${formatCount(WIDEST_RATE_RATIO)} times.`,
    )
  }
  describeFiles(wavs, source, sound, findings)
  findings.sound = sound
  if (source.window !== undefined) return { sound }
  const band = settleBand(wavs, { ...source, sound }, findings)
  Object.assign(findings, { rate: sound.rate, band })
  return { sound, band, clipLength: settleLength(wavs, sound.rate, source, findings) }
}
