// What is known of each sample besides its signal, its label and its subject: its session, site, sex or age.
import { z } from 'zod'

const ATTRIBUTE_ROLES = ['session', 'recording', 'time'] as const

export interface Attribute {
  name: string
  /** A session's or a recording's values may recur in other subjects, as `run 1` does. Times are in their own order. */
  role?: (typeof ATTRIBUTE_ROLES)[number]
  /** Its values are amounts, such as ages, and no names. */
  isMeasured?: boolean
  /** Of a column of times that has no values: why they could not be read. */
  unread?: string
  /** Numbers by value, then text in natural order. */
  values: string[]
  /** Each sample's place among the values, or −1 where it has none. */
  codes: Int32Array
}

export const ATTRIBUTE_LIMITS = {
  /** Besides the session and the recording. */
  columns: 30,
  /** Different texts in one column. With more, it names things and does not sort them. */
  texts: 200,
  numbers: 10_000,
  /** Of a name or a value. Longer ones are free text. */
  length: 60,
  /** Columns times samples. */
  cells: 20_000_000,
} as const

/** All but the codes, as a run's folder or a pack has them. */
export const attributeNamesSchema = z
  .array(
    z.object({
      name: z.string(),
      role: z.enum(ATTRIBUTE_ROLES).optional(),
      isMeasured: z.boolean().optional(),
      values: z.array(z.string()),
    }),
  )
  .max(ATTRIBUTE_LIMITS.columns + 2)

/** What a dataset's entry says of each. */
export interface AttributeSummary extends Pick<Attribute, 'name' | 'role' | 'isMeasured'> {
  count: number
  /** The first few, or of amounts the least and the most. */
  values: string[]
}

const VALUES_LISTED = 12

export const summariseAttribute = ({ codes, values, ...names }: Attribute): AttributeSummary => ({
  ...names,
  count: values.length,
  values: names.isMeasured ? [values[0], values[values.length - 1]] : values.slice(0, VALUES_LISTED),
})

/** Whether its values sort subjects, or else samples, into kinds. One that nearly each has to itself is a name or an id. */
export function isShared({ values, codes }: Attribute, groups: Int32Array | null): boolean {
  const hasSubjects = groups?.some((group) => group !== groups[0]) ?? false
  const pairs = new Set<number>()
  for (let sample = 0; sample < codes.length && pairs.size < 2 * values.length; sample++) {
    const owner = groups && hasSubjects ? groups[sample] : sample
    if (codes[sample] >= 0) pairs.add(owner * values.length + codes[sample])
  }
  return pairs.size >= 2 * values.length
}

interface Described {
  groups: Int32Array | null
  attributes?: readonly Attribute[]
}

export const attributeWith = (role: Attribute['role'], attributes: readonly Attribute[] = []): Attribute | undefined =>
  attributes.find((attribute) => attribute.role === role)

/**
 * A number from 0 for each sample, which those of one subject's session, or recording, share. A subject's samples that have
 * none count as one more. Undefined where the data names none.
 */
export function occasionsOf(
  role: 'session' | 'recording',
  { groups, attributes }: Described,
): Int32Array<ArrayBuffer> | undefined {
  const attribute = attributeWith(role, attributes)
  if (!attribute) return undefined
  const numbers = new Map<number, number>()
  return Int32Array.from(attribute.codes, (code, sample) => {
    const key = (groups?.[sample] ?? 0) * (attribute.values.length + 1) + code + 1
    if (!numbers.has(key)) numbers.set(key, numbers.size)
    return numbers.get(key) ?? 0
  })
}
