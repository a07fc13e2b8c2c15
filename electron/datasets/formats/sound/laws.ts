// The two companding laws of ITU-T G.711: what each byte stands for, where full scale is 1.
import { range } from '#shared/arrays'

function fromALaw(byte: number): number {
  const code = byte ^ 0x55
  const segment = (code >> 4) & 7
  const step = ((code & 15) << 4) + 8
  const size = segment === 0 ? step : (step + 256) << (segment - 1)
  return code & 0x80 ? size : -size
}

function fromMuLaw(byte: number): number {
  const code = byte ^ 0xff
  const size = ((((code & 15) << 3) + 132) << ((code >> 4) & 7)) - 132
  return code & 0x80 ? -size : size
}

const tableOf = (decode: (byte: number) => number): Float32Array =>
  Float32Array.from(range(256), (byte) => decode(byte) / 2 ** 15)

export const LAWS = { 'A-law': tableOf(fromALaw), 'mu-law': tableOf(fromMuLaw) }
export type Law = keyof typeof LAWS

const LEVELS = { 'A-law': LAWS['A-law'].toSorted(), 'mu-law': LAWS['mu-law'].toSorted() }

export function nearestLevel(law: Law, value: number): number {
  const levels = LEVELS[law]
  let place = 0
  for (let step = 128; step > 0; step >>= 1) {
    if (2 * value >= levels[place + step - 1] + levels[place + step]) place += step
  }
  return Number.isNaN(value) ? value : levels[place]
}
