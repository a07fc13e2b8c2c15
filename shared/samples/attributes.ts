// What is known of each sample besides its signal, its label and its subject: its session, site, sex or age.
import { z } from 'zod'

export interface Attribute {
  name: string
  /** These two are named after their roles. Their values may recur in other subjects, as `run 1` does. */
  role?: 'session' | 'recording'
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
  /** Columns times samples. */
  cells: 20_000_000,
} as const

/** All but the codes, as a run's folder or a pack has them. */
export const attributeNamesSchema = z
  .array(z.object({ name: z.string(), role: z.enum(['session', 'recording']).optional(), values: z.array(z.string()) }))
  .max(ATTRIBUTE_LIMITS.columns + 2)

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
