// A WAV file as a continuous recording.
import { range } from '#shared/arrays'
import type { Recording } from '../../recordings/recording'
import type { Source } from '../reader'
import { readCues } from './cues'
import { readHeader, type Wav } from './header'
import { labelTrackBeside, readLabelTrack } from './label-track'
import { readRows } from './samples'

/** Up to here all channels of a range are decoded at once, since the others are asked for next. */
const MOST_KEPT_VALUES = 2 ** 22

export const channelNames = (count: number): string[] => range(count).map((channel) => `channel ${channel + 1}`)

/** The file's channel for each of the dataset's. A mono file is heard on all of a stereo model's. */
export const channelsOffered = (wav: Wav, { sound, pick }: Source): number[] =>
  range(Math.max(sound?.channels ?? wav.channels, pick ? wav.channels : 0)).flatMap((channel) => {
    if (wav.channels === 1) return 0
    return channel < wav.channels ? channel : []
  })

export function openWav(path: string, source: Source): Recording {
  const wav = readHeader(path)
  const { rate, points } = wav
  const channels = channelsOffered(wav, source)
  const coarsest = source.sound?.coarsest
  let kept: { from: number; count: number; rows: (Float32Array | undefined)[] } | undefined
  function read(channel: number, from = 0, count = points): Float32Array {
    if (count * channels.length > MOST_KEPT_VALUES) return readRows(wav, [channels[channel]], from, count, coarsest)[0]
    const row = kept?.from === from && kept.count === count ? kept.rows[channel] : undefined
    if (!kept || !row) {
      kept = { from, count, rows: readRows(wav, channels, from, count, coarsest) }
      return read(channel, from, count)
    }
    // The caller may change it.
    kept.rows[channel] = undefined
    return row
  }

  const track = labelTrackBeside(path)
  const annotations = track ? readLabelTrack(track) : readCues(wav)
  const origin = track ? "Audacity's label tracks, beside the recordings" : 'the cue points in the files'
  return {
    channels: channelNames(channels.length).map((name) => ({ name, rate })),
    stretches: [{ start: 0, seconds: points / rate, read }],
    annotations,
    notes: annotations.length > 0 ? [`There are annotations in ${origin}.`] : [],
  }
}
