// Physical units, so that a channel is measured alike in every file.
import { InputError } from '#shared/errors'

const PREFIXES: Record<string, number> = { '': 1, k: 1e3, c: 1e-2, m: 1e-3, u: 1e-6, n: 1e-9, p: 1e-12, f: 1e-15 }
const SPELT: Record<string, string> = {
  micro: 'u',
  milli: 'm',
  nano: 'n',
  volts: 'v',
  volt: 'v',
  degree: 'deg',
  sec: 's',
}
const GRAVITY = 9.80665

/** Those that take a prefix, each as a quantity and its size. */
const UNITS: Record<string, [quantity: string, size: number]> = {
  v: ['voltage', 1],
  t: ['flux density', 1],
  s: ['conductance or time', 1],
  a: ['current', 1],
  n: ['force', 1],
  m: ['length', 1],
  pa: ['pressure', 1],
  bar: ['pressure', 1e5],
  mmhg: ['pressure', 133.322],
  cmh2o: ['pressure', 98.0665],
  g: ['acceleration', GRAVITY],
  'm/s2': ['acceleration', 1],
  rad: ['angle', 1],
  deg: ['angle', Math.PI / 180],
  'rad/s': ['angular speed', 1],
  'deg/s': ['angular speed', Math.PI / 180],
  dps: ['angular speed', Math.PI / 180],
}

/** Recorders write MV for mV, and nobody measures megavolts. A micro sign may have been read in another encoding. */
const plainUnit = (unit: string): string =>
  unit
    .replace(/Â?µ|Î¼|μ|\x83Ê/g, 'u')
    .replace('°', 'deg')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s^]/g, '')
    .replace(/micro|milli|nano|volts?|degree|sec/g, (word) => SPELT[word])

function parse(unit: string): { quantity: string; size: number } | undefined {
  const plain = plainUnit(unit)
  for (const [prefix, factor] of Object.entries(PREFIXES)) {
    const base = plain.slice(prefix.length)
    if (plain.startsWith(prefix) && Object.hasOwn(UNITS, base)) {
      return { quantity: UNITS[base][0], size: factor * UNITS[base][1] }
    }
  }
  return undefined
}

export const isUnit = (text: string): boolean => parse(text) !== undefined

/** `EMG [mV]`, `EMG (mV)` and `EMG_mV` are the channel EMG. */
export function splitUnit(title: string): { name: string; unit: string } {
  const [, name, bracketed, suffixed]: (string | undefined)[] =
    /^(.{1,200}?) ?(?:[([](.{1,12})[)\]]|[_ ]([muµμn]V))$/.exec(title) ?? []
  const unit = bracketed ?? suffixed
  return name !== undefined && unit !== undefined && parse(unit) ? { name, unit } : { name: title, unit: '' }
}

/** The unit of each channel is that of the first file which gives one. */
export class Units {
  private readonly converted = new Set<string>()

  constructor(readonly settled: string[] = []) {}

  get notes(): string[] {
    return this.converted.size > 0 ? [`Converted to one unit: ${[...this.converted].slice(0, 5).join(', ')}.`] : []
  }

  /** What a channel's values are multiplied by. */
  factorFor(row: number, unit: string, place: string): number {
    const wanted = (this.settled[row] ||= unit)
    if (unit === '' || unit === wanted || plainUnit(unit) === plainUnit(wanted)) return 1
    const from = parse(unit)
    const to = parse(wanted)
    if (!from || from.quantity !== to?.quantity) {
      throw new InputError(
        `${place} is in ${unit}, and elsewhere in ${wanted}. One cannot be converted to the other, so a model would learn the recorder. Mend the unit, or leave that channel out with data.pick.`,
      )
    }
    this.converted.add(`${unit} to ${wanted}`)
    return from.size / to.size
  }
}

export const scaled = (values: Float32Array, factor: number): Float32Array =>
  factor === 1 ? values : values.map((value) => value * factor)
