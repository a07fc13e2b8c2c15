// The roles of a recording's channels.
import { range } from '#shared/arrays'
import type { RoleEntry } from '#shared/samples/roles'
import { pickChannels } from '../formats/channels'
import type { Source } from '../formats/reader'
import { NOT_PICKED, Roles } from './roles'
import { giveKnownRoles, giveSetRoles } from './table'
import { meaningOf, namesTrigger, plainName } from './words'

/** For a recording in a format of its own. `whyIgnored` is what that says of each channel. `picked` are the signals, in the order that they are read. */
export function rolesOfChannels(
  path: string,
  names: readonly string[],
  source: Source,
  whyIgnored: readonly (string | undefined)[] = [],
): { picked: number[]; roles: RoleEntry[] } {
  const roles = new Roles(names, names.length, path)
  giveSetRoles(roles, source)
  if (source.pick) {
    const picked = pickChannels(names, source.pick, path)
    for (const channel of picked) roles.give(channel, { role: 'signal', why: 'Set in data.pick.' })
    for (const channel of range(names.length)) roles.give(channel, NOT_PICKED)
    const signal = roles.signal()
    const added = signal.filter((channel) => !picked.includes(channel))
    return { picked: [...picked.filter((channel) => signal.includes(channel)), ...added], roles: roles.entries() }
  }
  if (!source.literal) {
    for (const name of source.ignore ?? []) {
      roles.give(typeof name === 'number' ? range(names.length).at(name - 1) : roles.find(name).at(0), {
        role: 'ignored',
        why: 'Set in data.ignore.',
      })
    }
    giveKnownRoles(roles, source.like?.roles ?? [])
    whyIgnored.forEach((why, channel) => why && roles.give(channel, { role: 'ignored', why }))
    names.forEach((name, channel) => {
      const meaning = meaningOf(name)
      // Y is an axis, and actigraphs measure activity. If they hold labels, their steps will show it.
      if (namesTrigger(name) || (meaning === 'outcome' && !/^(y|activity)$/.test(plainName(name)))) {
        roles.give(channel, { role: 'ignored', why: 'Its name is that of a trigger or a status.' })
      } else if (meaning === 'time' || meaning === 'counter') {
        roles.give(channel, { role: 'ignored', why: 'Its name is that of a clock or a counter.' })
      }
    })
  }
  return { picked: roles.signal(), roles: roles.entries() }
}
