import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, quote } from '#shared/format'
import { simplify } from './header'

/** The places among `names` of the channels that were asked for, in that order. Without a choice, all. */
export function pickChannels(names: readonly string[], picked: DataSource['pick'], place: string): number[] {
  if (!picked) return [...names.keys()]
  const simple = names.map(simplify)
  return picked.map((wanted) => {
    const exact = typeof wanted === 'number' ? wanted - 1 : names.indexOf(wanted)
    const index = exact < 0 ? simple.indexOf(simplify(String(wanted))) : exact
    if (index >= 0 && index < names.length) return index
    throw new InputError(
      `${place}: there is no channel ${quote(String(wanted))}. It has ${listSome(names.map(quote), 16)}. Choose with data.pick.`,
    )
  })
}
