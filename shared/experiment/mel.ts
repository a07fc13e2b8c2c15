// The sizes of a log-mel spectrum, and which data gets one by default.
import { highestOf, type DatasetInfo } from '../samples/dataset'
import { isSoundRate } from '../samples/sound'
import type { Normalisation } from './catalogue'

export interface Mel {
  /** In Hz: of the signal, and where the highest band ends. */
  rate: number
  highest: number
  /** In points: a frame, and from one to the next. */
  size: number
  hop: number
  bands: number
  /** Is added to the power, so that silence has a logarithm. */
  floor: number
}

/**
 * For a signal with an sd of about 1, it is some 75 dB below the peak of speech. Any lower, and the rounding of an
 * export's float32 would show beside a pure tone. Sound as it was recorded is some 20 dB weaker.
 */
export const melFloorAfter = (normalize: Normalisation): number => (normalize === 'none' ? 1e-6 : 1e-4)

/** As is usual for speech. */
const FRAME_SECONDS = 0.025
const FRAMES_A_SECOND = 100
/** An export holds a table of the size squared. */
const SIZES = { least: 16, most: 2048 }
const WIDEBAND_RATE = 16_000

/** `size` is the frame's, if that is given. */
export function usualMel(rate: number, { conventions }: Pick<DatasetInfo, 'conventions'>, size?: number): Mel {
  const nearest = 2 ** Math.round(Math.log2(FRAME_SECONDS * rate))
  const points = size ?? Math.min(SIZES.most, Math.max(SIZES.least, nearest))
  // Above the band of the slowest recorder, what little is left would tell the recorders apart.
  const highest = Math.min(rate / 2, conventions?.band ? highestOf(conventions.band) : Infinity)
  return {
    rate,
    highest,
    size: points,
    hop: Math.max(1, Math.min(points >> 1, Math.round(rate / FRAMES_A_SECOND))),
    bands: Math.max(2, Math.min(points >> 2, rate > WIDEBAND_RATE ? 64 : 40)),
    floor: melFloorAfter('z-score'),
  }
}

/** Undefined unless the data is sound, in samples of at least two frames. */
export function melOfSound(data: Pick<DatasetInfo, 'conventions' | 'rate' | 'length'>): Mel | undefined {
  if (!data.conventions?.sound || data.rate === undefined || !isSoundRate(data.rate)) return undefined
  const mel = usualMel(data.rate, data)
  return data.length >= 2 * mel.size ? mel : undefined
}
