// A setting's values in a sweep, as they are typed in the form or on the command line.
import { isDecimal } from '../csv'
import { isDraft, valueFromText, valueToText, type Setting } from '../experiment/settings'

const RANGE = /^(\S+) to (\S+?)((?:,? (?:log|\d+ values))*)$/
const DEFAULT = 'default'

export const RANGE_HINT = '0.0001 to 0.01, log, 3 values'

export const holdsList = (kind: Setting['kind']): boolean => kind === 'list' || kind === 'choices'
const separatorFor = (kind: Setting['kind']): string => (holdsList(kind) ? ';' : ',')

/** A list such as "16, 32", or a range such as "0.0001 to 0.01, log". What is neither is left for the design to refuse. */
export function valuesFromText(kind: Setting['kind'], typed: string): unknown {
  const [, from, to, rest] = RANGE.exec(typed.trim().replace(/\s+/g, ' ')) ?? []
  if (from && isDecimal(from) && isDecimal(to)) {
    const count = /\d+/.exec(rest)?.[0]
    return {
      from: Number(from),
      to: Number(to),
      ...(rest.includes('log') && { log: true }),
      ...(count && { count: Number(count) }),
    }
  }
  return typed
    .split(separatorFor(kind))
    .map((item) => (item.trim() === DEFAULT ? null : valueFromText(kind, item)))
    .filter((value) => value !== undefined)
}

export function valuesToText(kind: Setting['kind'], values: unknown): string {
  if (Array.isArray(values)) return values.map((value) => valueToText(value ?? DEFAULT)).join(`${separatorFor(kind)} `)
  if (!isDraft(values)) return valueToText(values)
  const { from, to, log, count } = values
  return [`${valueToText(from)} to ${valueToText(to)}`, log && 'log', count && `${valueToText(count)} values`]
    .filter(Boolean)
    .join(', ')
}
