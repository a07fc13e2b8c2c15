// The first file of a dataset settles the channels, and later ones must have the same, in any order and unit.
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import { splitUnit } from '../../recordings/units'
import { pickChannels } from '../channels'
import { simplify } from '../tables/header'
import type { Findings, Source } from '../reader'

export const SUBJECT_OVERRULES = 'The manifest or data.subject overrules the groups in the files.'

export const withoutUnits = (names: readonly string[]): string[] => names.map((name) => splitUnit(name).name)

/** The places among `given` of the dataset's channels. */
export function channelsOf(path: string, given: string[], { pick }: Source, findings: Findings): number[] {
  findings.channelNames ??= given
  const [names, settled] = [given, findings.channelNames].map(withoutUnits)
  // EMG+ and EMG- simplify to the same.
  const isShuffled = settled.some((name, index) => name !== names[index] && names.includes(name))
  if (names.map(simplify).join() === settled.map(simplify).join() && !isShuffled) return [...names.keys()]
  if (names.length > settled.length && !pick) {
    throw new InputError(
      `${path} has ${plural(names.length, 'channel')}, and the first file ${settled.length}. Choose some with data.pick.`,
    )
  }
  return pickChannels(names, settled, path)
}
