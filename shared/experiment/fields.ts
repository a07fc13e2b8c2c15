import { z } from 'zod'
import { keysOf } from '../arrays'
import { LIMITS } from '../limits'
import { BLANK_PATH, unquoted } from '../paths'
import { INTERVAL } from './interval'

// zod would otherwise compile its parsers with `new Function`, which the window's content policy forbids.
z.config({ jitless: true })

export interface About {
  [key: string]: unknown
  title: string
  description: string
  /** The default in words, where it depends on the data or the machine. */
  automatic?: string
}

export const about = (title: string, description: string, automatic?: string): About => ({
  title,
  description,
  automatic,
})

/** The default of a setting that only a network has. Parsing does not fill it in, since to give the setting asks for a network. */
export const forNetworks = <Value>(value: Value): { default: Value } => ({ default: value })

export const whole = (least: number, most: number): z.ZodInt => z.int().min(least).max(most)

export function choice<Name extends string>(
  choices: Readonly<Record<Name, string>>,
  ...words: Parameters<typeof about>
): z.ZodOptional<z.ZodEnum<{ [Key in Name]: Key }>> {
  return z
    .enum(keysOf(choices))
    .optional()
    .meta({ ...about(...words), choices })
}

export function networkChoice<Name extends string>(
  choices: Readonly<Record<Name, string>>,
  usual: NoInfer<Name>,
  ...words: Parameters<typeof about>
): ReturnType<typeof choice<Name>> {
  return choice(choices, ...words).meta({ ...about(...words), choices, ...forNetworks(usual) })
}

export function someOf<Name extends string>(
  choices: Record<Name, string>,
  ...words: Parameters<typeof about>
): z.ZodOptional<z.ZodArray<z.ZodEnum<{ [Key in Name]: Key }>>> {
  return z
    .array(z.enum(keysOf(choices)))
    .max(100)
    .optional()
    .meta({ ...about(...words), choices, kind: 'choices' })
}

/** `keys` lead to the path, as `data` and `test` do. */
function blankPathAt(keys: readonly PropertyKey[] = []): string {
  return keys.at(-1) === 'path' || keys.length === 0
    ? BLANK_PATH
    : `${keys.join('.')} is blank. Name a file or a folder.`
}

export const pathSchema = z
  .string()
  .max(LIMITS.pathLength)
  .refine((path) => unquoted(path) !== '', { error: ({ path }) => blankPathAt(path) })

export const interval = (...words: Parameters<typeof about>): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(INTERVAL)
    .optional()
    .meta({ ...about(...words), kind: 'interval' })

export const patterns = (...words: Parameters<typeof about>): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z
    .array(z.string().min(1).max(200))
    .max(200)
    .optional()
    .meta(about(...words))

export const seed = whole(0, 2 ** 32 - 1)
