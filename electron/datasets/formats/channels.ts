import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, quote, quoterFor } from '#shared/format'
import { splitUnit } from '../recordings/units'
import { simplify } from './tables/header'

const bareName = (title: string): string => simplify(splitUnit(title).name)

/** The places among `names` of the channels that were asked for, in that order. Without a choice, all. */
export function pickChannels(names: readonly string[], picked: DataSource['pick'], place: string): number[] {
  if (!picked) return [...names.keys()]
  const simple = names.map(simplify)
  const bare = names.map(bareName)
  return picked.map((wanted) => {
    const exact = typeof wanted === 'number' ? wanted - 1 : names.indexOf(wanted)
    const loose = [simple.indexOf(simplify(String(wanted))), bare.indexOf(bareName(String(wanted)))]
    const index = [exact, ...loose].find((place) => place >= 0) ?? -1
    if (index >= 0 && index < names.length) return index
    throw new InputError(
      `${place}: there is no channel ${quote(String(wanted))}. It has ${listSome(names.map(quoterFor(names)), 16)}. Choose with data.pick.`,
    )
  })
}
