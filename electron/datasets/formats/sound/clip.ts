// A WAV file as one sample.
import { range } from '#shared/arrays'
import { isSoundRate } from '#shared/samples/sound'
import { meanAndVariance } from '../../dsp/statistics'
import { intoBand } from '../../recordings/band'
import { fillGaps } from '../../signals/missing'
import { pickChannels } from '../channels'
import type { FileSample } from '../format'
import { checkSampleSize, type Source } from '../reader'
import { readHeader, type Wav } from './header'
import { channelNames, channelsOffered } from './recording'
import { readInto, readRows } from './samples'

/** Past the end of a clip that is cut, the filters still see so many points. */
const MARGIN = 64

export const lengthAt = (rate: number, wav: Pick<Wav, 'points' | 'rate'>): number =>
  Math.ceil((wav.points * rate) / wav.rate)

export function channelsRead(wav: Wav, source: Source): number[] {
  const offered = channelsOffered(wav, source)
  return pickChannels(channelNames(offered.length), source.pick, wav.path).map((place) => offered[place])
}

/** Converters to fewer bits round down or to the nearest, and the offset that is left would tell which did. */
function centre(row: Float32Array): void {
  const { mean } = meanAndVariance(row)
  for (let i = 0; i < row.length; i++) row[i] -= mean || 0
}

/** At the dataset's rate and length, with silence after its end. */
export function readClip(path: string, source: Source): FileSample {
  const wav = readHeader(path)
  const { rate = wav.rate, coarsest } = source.sound ?? {}
  const channels = channelsRead(wav, source)
  const own = lengthAt(rate, wav)
  const length = own === 0 ? 0 : (source.clipLength ?? own)
  checkSampleSize(channels.length * length, `${path} is too long for one sample, so set data.window`)
  const values = new Float32Array(channels.length * length)
  const rows = range(channels.length).map((row) => values.subarray(row * length, row * length + Math.min(own, length)))
  if (wav.rate === rate && !source.band) {
    readInto(rows, wav, channels, 0, coarsest)
  } else if (own > 0) {
    const count = Math.ceil(((length + MARGIN) * wav.rate) / rate)
    checkSampleSize(Math.min(count, wav.points), `${path} is too long for one sample, so set data.window`)
    channels.forEach((channel, row) => {
      const [stored] = readRows(wav, [channel], 0, count, coarsest)
      fillGaps(stored, source.missing, `${path}, channel ${channel + 1}`)
      rows[row].set(intoBand(stored, wav.rate, rate, source.band, row).subarray(0, rows[row].length))
    })
  }
  if (coarsest !== undefined && isSoundRate(rate)) rows.forEach(centre)
  return { values, channels: channels.length }
}
