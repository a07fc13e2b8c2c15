// Whether new data is what a model takes.
import { InputError } from '#shared/errors'
import { describeShape, listSome } from '#shared/format'
import type { Target } from '#shared/runs/export'
import { axesOf, type SampleShape, type Warning } from '#shared/samples/dataset'
import { TABLE_EXTENSIONS } from '../../files/table'
import { shapeOfRaw } from '../signals/write'
import { withoutUnits } from '../formats/files/file-channels'
import { hasExtension } from '../formats/format'
import type { Findings, RawSample, Source } from '../formats/reader'

export function refuseOtherShape(path: string, sample: RawSample, { input }: Target, { notes }: Findings): void {
  const { channels, length, image } = shapeOfRaw(sample)
  if (channels === input.channels && length === input.length && image?.[0] === input.image?.[0]) return
  const shapeOf = (shape: SampleShape): string => `${describeShape(shape)}, [${axesOf(shape).join(', ')}]`
  let advice = ''
  if (channels === input.length && length === input.channels) advice = ' Its last two axes seem to be swapped.'
  else if (channels === 1 && length === input.channels * input.length) {
    advice = hasExtension(path, TABLE_EXTENSIONS)
      ? ` If a row has one channel after the other, set data.channels (--channels) to ${input.channels}.`
      : ' Give the channels an axis of their own.'
  }
  throw new InputError(
    `${sample.place}: this sample has ${shapeOf({ channels, length, image })}, but the model takes ${shapeOf(input)}.${advice} ${notes.join(' ')}`.trim(),
  )
}

export function refuseOtherOrder(path: string, { columns, channelNames }: Findings, { data, input }: Target): void {
  const sorted = (names: readonly string[]): string => names.toSorted().join().toLowerCase()
  const theirs = channelNames ?? []
  const ours = input.channelOrder
  const areChannelsMoved = sorted(theirs) === sorted(ours) && theirs.join().toLowerCase() !== ours.join().toLowerCase()
  if (areChannelsMoved) {
    throw new InputError(
      `${path}: its channels are ${listSome(theirs, 12)}, but the model takes them as ${listSome(ours, 12)}.`,
    )
  }
  if (columns && columns.set === data.columns?.set && columns.order !== data.columns.order) {
    throw new InputError(
      `${path} has the signal columns of the training data, but in another order. Put them in the same order.`,
    )
  }
}

export function refuseOtherRate(path: string, { rate }: Findings, { input }: Target): void {
  if (rate !== undefined && input.samplingRate !== null && rate !== input.samplingRate) {
    throw new InputError(`${path} is sampled at ${rate} Hz, but the model takes ${input.samplingRate} Hz.`)
  }
}

/** What differs from the training data, and may be meant. */
export function doubtsAbout({ window }: Source, findings: Findings, { input }: Target): Warning[] {
  const warnings: Warning[] = []
  if (
    input.areChannelsNamed &&
    findings.channelNames &&
    withoutUnits(findings.channelNames).join().toLowerCase() !== withoutUnits(input.channelOrder).join().toLowerCase()
  ) {
    warnings.push({
      code: 'other-channels',
      message: `The channels are named ${listSome(findings.channelNames)}, and are taken for the model's ${listSome(input.channelOrder)}.`,
    })
  }
  if (input.recordingFilter && window === undefined) {
    const message =
      'The model was trained on recordings that were filtered before they were cut. These samples are taken as filtered already.'
    warnings.push({ code: 'not-filtered', message })
  }
  return warnings
}
