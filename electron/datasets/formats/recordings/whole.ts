// Makes samples of what needs no cutting: a file's epochs, or a short recording.
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { Channel, Stretch } from '../../recordings/recording'
import { rolesOfChannels } from '../../roles/channels'
import { channelsOf } from '../files/file-channels'
import type { FileSample, SampleContext } from '../format'
import { checkSampleSize, joinRows } from '../reader'
import { resample } from '../../dsp/resample'
import { scaled } from '../../recordings/units'

type Context = Omit<SampleContext, 'given'>

/** Chooses the signals among a file's channels. Gives a function that reads them from a stretch, in the dataset's order and units. */
export function wholeReader(
  path: string,
  channels: readonly Channel[],
  { source, findings, notes, units }: Context,
): (stretch: Stretch) => FileSample {
  const names = channels.map(({ name }) => name)
  const reasons = channels.map(({ whyIgnored }) => whyIgnored)
  const { picked, roles } = rolesOfChannels(path, names, source, reasons)
  if (picked.length === 0) {
    throw new InputError(`${path}: no channel is left for the signal. Choose some with data.pick.`)
  }
  if (!findings.channelNames) {
    findings.roles.push(...roles)
    const others = roles.flatMap(({ name, role }) => (role === 'ignored' ? quote(name) : []))
    if (others.length > 0) notes.add(`Not part of the signal: ${listSome(others)}.`)
  }
  const pickedNames = picked.map((channel) => names[channel])
  const rows = channelsOf(path, pickedNames, source, findings).map((index, row) => {
    const { name, rate, unit = '' } = channels[picked[index]]
    const factor = source.literal ? 1 : units.factorFor(row, unit, `${path}: ${name}`)
    return { channel: picked[index], rate, factor }
  })
  const rate = rows.reduce((most, row) => Math.max(most, row.rate), 0)
  findings.rate = source.rate ?? source.band?.rate ?? findings.rate ?? rate
  return (stretch) => {
    checkSampleSize(Math.round(stretch.seconds * rate) * rows.length, path)
    const values = rows.map((row) => resample(scaled(stretch.read(row.channel), row.factor), row.rate, rate))
    const joined = joinRows(values, path)
    return { values: joined.values, channels: joined.channels, rate }
  }
}
