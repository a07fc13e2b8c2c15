// The columns that scores are broken down by, each with a level for every sample.
import { range } from '../arrays'
import { isShared, type Attribute } from '../samples/attributes'
import { inSessionOrder } from '../samples/designs/order'
import type { Samples } from '../samples/splits/layout'
import { levelsOf, USUAL_RANGES } from './levels'

export interface LevelledColumn extends Pick<Attribute, 'name' | 'role' | 'isMeasured'> {
  names: string[]
  /** For each sample, its place in `names`, or −1. */
  levels: Int32Array
}

/** With more, they are single takes, and no kinds of them. */
const MOST_OCCASIONS = 30

/** A subject with many samples counts once for each value, so that ranges of age share the subjects evenly. */
function codesToShare({ codes, values }: Attribute, groups: Int32Array | null): number[] {
  if (!groups?.some((group) => group !== groups[0])) return [...codes]
  const pairs = new Map(
    range(codes.length).map((sample) => [groups[sample] * (values.length + 1) + codes[sample], codes[sample]]),
  )
  return [...pairs.values()]
}

function levelled(attribute: Attribute, groups: Int32Array | null): LevelledColumn {
  const { codes, values, ...own } = attribute
  const { names, levelOf } = attribute.isMeasured
    ? levelsOf(attribute, codesToShare(attribute, groups), USUAL_RANGES)
    : { names: values, levelOf: range(values.length) }
  return { ...own, names, levels: codes.map((code) => (code < 0 ? -1 : levelOf[code])) }
}

export function levelledColumns(samples: Samples): LevelledColumn[] {
  const { attributes = [], groups } = samples
  const isKind = (own: Attribute): boolean =>
    (own.role !== 'session' && own.role !== 'recording') ||
    (own.values.length <= MOST_OCCASIONS && isShared(own, groups))
  const [session] = attributes
  const repeatsSession = ({ role, codes }: Attribute): boolean =>
    role === 'recording' && session.role === 'session' && codes.every((code, sample) => code === session.codes[sample])
  return attributes
    .filter((own) => !repeatsSession(own))
    .map((own) => (own.role === 'session' ? inSessionOrder(own, samples) : own))
    .filter(isKind)
    .map((own) => levelled(own, groups))
    .filter(({ names }) => names.length > 1)
}
