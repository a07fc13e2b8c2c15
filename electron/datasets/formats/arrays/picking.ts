// Leaves out the channels of an array that are no signal, or that were not asked for.
import { range } from '#shared/arrays'
import { rolesOfChannels } from '../../roles/channels'
import { pickChannels } from '../channels'
import { channelsOf } from '../files/file-channels'
import { joinRows, type Findings, type RawSample, type Source } from '../reader'
import { channelNamesOf, type Scope } from './choosing/scope'

/** For samples of so many channels. `own` are the findings of this file, and `shared` those of the dataset. */
export function channelPicker(
  scope: Scope,
  channels: number,
  source: Source,
  own: Findings,
  shared: Findings,
): (sample: RawSample) => RawSample {
  const numbers = range(channels).map((channel) => String(channel + 1))
  const names = channelNamesOf(scope)

  function byNames(all: string[]): number[] {
    const { picked, roles } = rolesOfChannels(scope.path, all, source)
    const isNew = (name: string): boolean => !own.roles.some((other) => other.name === name)
    own.roles.push(...roles.filter(({ name, role }) => (role !== 'signal' || source.roles) && isNew(name)))
    const kept = picked.map((channel) => all[channel])
    return channelsOf(scope.path, kept, source, shared).map((place) => picked[place])
  }
  const hasNames = names?.length === channels && !(scope.isNumpy && source.literal)
  const order = hasNames ? byNames(names) : pickChannels(numbers, source.pick, scope.path)
  const areAll = order.join() === range(channels).join()

  return (sample) => {
    // A sample with other channels than the first is refused later.
    if (areAll || sample.channels !== channels) return sample
    const length = sample.values.length / channels
    const rows = order.map((channel) => sample.values.subarray(channel * length, (channel + 1) * length))
    return { ...sample, ...joinRows(rows, sample.place) }
  }
}
