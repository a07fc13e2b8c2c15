// WAV files: each one sample, or a recording under data.window.
import { basename } from 'node:path'
import { formatCount, plural } from '#shared/format'
import { NeedsWindow } from '../../recordings/recording'
import type { Format } from '../format'
import { mayLackLabels, type Findings, type RawSample, type Source } from '../reader'
import { lengthAt, readClip } from './clip'
import { codingName, readHeader } from './header'
import { labelTrackBeside } from './label-track'
import { openWav } from './recording'
import { surveyWavs } from './survey'

/** A file that is so many times as long as a model's clips gets a timeline. */
const TIMELINE_FROM = 2

function* readAlone(source: Source, findings: Findings): Generator<RawSample> {
  const { path, forModel, like } = source
  const wav = readHeader(path)
  const isLong = forModel && lengthAt(like?.sound?.rate ?? wav.rate, wav) >= TIMELINE_FROM * forModel.length
  if (isLong || !mayLackLabels(source)) {
    throw new NeedsWindow(
      `${path} is one recording: ${plural(wav.channels, 'channel')} of ${plural(wav.points, 'point')} at ${formatCount(wav.rate)} Hz, in ${codingName(wav)}. Set data.window to the seconds that a sample should have. If it is one of many clips, choose their folder.`,
    )
  }
  const clip = readClip(path, { ...source, ...surveyWavs([path], source, findings) })
  yield { ...clip, label: null, group: null, place: path, origin: [basename(path)] }
}

const wavFormat: Format = {
  name: 'WAV',
  extensions: ['.wav', '.wave', '.bwf', '.rf64'],
  family: 'sound',
  survey: (files, source, findings) =>
    surveyWavs(
      files.map(({ path }) => path),
      source,
      findings,
    ),
  read: readAlone,
  readSample: (path, { source }) => readClip(path, source),
  openRecording: openWav,
  companionsOf(path, { window }) {
    const track = window === undefined ? undefined : labelTrackBeside(path)
    return track ? [track] : []
  },
}

export const SOUND_FORMATS: readonly Format[] = [wavFormat]
