// What channels.tsv says of a study's channels: which are the signal, and which are bad in one recording.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, listSome, plural, quote } from '#shared/format'
import type { Channel, Recording, Stretch } from '../../recordings/recording'
import type { Entry } from '../files/entry'
import type { Source } from '../reader'
import { simplify } from '../tables/header'
import { MOST_LEFT_OUT, rareChannels } from './montages'
import type { Sidecars } from './sidecars'
import type { StudyFiles } from './tables'

interface Described {
  type: string
  unit?: string
  isBad: boolean
}

/** By a recording's suffix: the types that it was made for. Eyes, heart and muscles would let a model learn from artefacts. */
const MAIN_TYPES: Partial<Record<string, RegExp>> = {
  eeg: /^EEG$/,
  ieeg: /^(SEEG|ECOG|DBS)$/,
  emg: /^EMG$/,
  meg: /^MEG(MAG|GRAD)/,
  nirs: /^NIRS/,
}
/** Triggers, clocks and photodiodes. */
const NOT_MEASURED = /^(TRIG|SYSCLOCK|PD)$/
const NEIGHBOURS = 4

/** EMG+ and EMG- simplify to the same, so the exact name goes first. */
function lookUpName<Value>(byName: ReadonlyMap<string, Value>, name: string): Value | undefined {
  return byName.get(name) ?? [...byName].find(([other]) => simplify(other) === simplify(name))?.[1]
}

function describedIn({ channels }: Sidecars, files: StudyFiles): Map<string, Described> {
  if (channels === undefined) return new Map()
  const { header, rows } = files.table(channels)
  if (!header.some((name) => simplify(name) === 'name')) {
    throw new InputError(`${channels}: no column is named name, so the channels cannot be told.`)
  }
  return new Map(
    rows.map((row) => [
      row('name') ?? '',
      { type: row('type')?.toUpperCase() ?? '', unit: row('units'), isBad: row('status')?.toLowerCase() === 'bad' },
    ]),
  )
}

/** A recording with no channel of its main type keeps all that are measured. */
function signalTest({ name }: Sidecars, described: ReadonlyMap<string, Described>): (type: string) => boolean {
  const main = MAIN_TYPES[name.suffix]
  if (main && [...described.values()].some(({ type }) => main.test(type))) {
    return (type) => type === '' || main.test(type)
  }
  return (type) => !NOT_MEASURED.test(type)
}

function placesIn({ electrodes }: Sidecars, files: StudyFiles): Map<string, number[]> {
  const rows = electrodes === undefined ? [] : files.table(electrodes).rows
  const places = rows.map((row) => [row('name') ?? '', [row('x'), row('y'), row('z') ?? '0'].map(Number)] as const)
  return new Map(places.filter(([, place]) => place.every(Number.isFinite)))
}

type Blend = { channel: number; weight: number }[]

/** The nearest few by the inverse square of their distance, or all alike where the electrodes have no places. */
function blendOf(good: readonly number[], distanceTo: (channel: number) => number): Blend {
  const placed = good.filter((channel) => distanceTo(channel) > 0).sort((a, b) => distanceTo(a) - distanceTo(b))
  const parts =
    placed.length > 0
      ? placed.slice(0, NEIGHBOURS).map((channel) => ({ channel, weight: distanceTo(channel) ** -2 }))
      : good.map((channel) => ({ channel, weight: 1 }))
  const total = parts.reduce((sum, { weight }) => sum + weight, 0)
  return parts.map(({ channel, weight }) => ({ channel, weight: weight / total }))
}

function withBlends(stretch: Stretch, blends: ReadonlyMap<number, Blend>): Stretch {
  function read(channel: number, from?: number, count?: number): Float32Array {
    let values: Float32Array | undefined
    for (const { channel: other, weight } of blends.get(channel) ?? []) {
      const part = stretch.read(other, from, count)
      values ??= new Float32Array(part.length)
      for (let point = 0; point < part.length; point++) values[point] += weight * part[point]
    }
    return values ?? stretch.read(channel, from, count)
  }
  return { ...stretch, read }
}

export class StudyChannels {
  /** By name: in how many recordings it is bad. */
  private readonly badIn = new Map<string, number>()
  private readonly leftOut: Set<string>
  private readonly rebuilt = new Set<string>()
  private readonly recordings: number
  /** By their simplified names: the few signals that some recordings lack. */
  private readonly rare: Map<string, string>

  constructor(
    entries: readonly Entry[],
    source: Source,
    private readonly files: StudyFiles,
  ) {
    const all = entries.flatMap(({ bids }) => bids ?? [])
    const signals = new Set<string>()
    const listed: string[][] = []
    for (const sidecars of all) {
      const described = describedIn(sidecars, files)
      const isSignal = signalTest(sidecars, described)
      if (described.size > 0) listed.push([...described].flatMap(([name, { type }]) => (isSignal(type) ? name : [])))
      for (const [name, { type, isBad }] of described) {
        if (isSignal(type)) signals.add(name)
        if (isSignal(type) && isBad) this.badIn.set(name, (this.badIn.get(name) ?? 0) + 1)
      }
    }
    this.recordings = all.length
    this.rare = rareChannels(listed, source)
    const areFew = this.badIn.size <= Math.max(1, MOST_LEFT_OUT * signals.size)
    const leftOut = [...this.badIn].flatMap(([name, count]) => (areFew || 2 * count > all.length ? name : []))
    // Other data must keep the channels that the model was trained on.
    this.leftOut = new Set(source.like ? [] : leftOut)
  }

  get notes(): string[] {
    const rare = listSome([...this.rare.values()].map(quote), 8)
    const rebuilt = listSome([...this.rebuilt].map(quote), 8)
    const which = this.rebuilt.size > 1 ? 'each of these channels' : 'this channel'
    return [
      ...(this.rare.size > 0 ? [`Left out, since not every recording has them: ${rare}.`] : []),
      ...(this.rebuilt.size > 0
        ? [`Where channels.tsv marks it bad, ${which} is interpolated from the good ones: ${rebuilt}.`]
        : []),
    ]
  }

  describe(recording: Recording, sidecars: Sidecars): Recording {
    const byName = describedIn(sidecars, this.files)
    const isSignal = signalTest(sidecars, byName)
    const described = recording.channels.map(({ name }) => lookUpName(byName, name))
    const channels = recording.channels.map((channel, index): Channel => {
      const own = described[index]
      if (!own) return channel
      const whyIgnored = isSignal(own.type) ? this.whyLeftOut(channel.name) : `BIDS gives it the type ${own.type}.`
      return { ...channel, unit: channel.unit || own.unit, whyIgnored: whyIgnored ?? channel.whyIgnored }
    })
    const blends = this.blendsFor(channels, described, sidecars)
    for (const channel of blends.keys()) if (!channels[channel].whyIgnored) this.rebuilt.add(channels[channel].name)
    const stretches =
      blends.size > 0 ? recording.stretches.map((stretch) => withBlends(stretch, blends)) : recording.stretches
    return { ...recording, channels, stretches }
  }

  private whyLeftOut(channel: string): string | undefined {
    if (this.rare.has(simplify(channel))) return 'Not every recording has it.'
    const name = this.leftOut.has(channel)
      ? channel
      : [...this.leftOut].find((own) => simplify(own) === simplify(channel))
    if (name === undefined) return undefined
    const share = `${formatCount(this.badIn.get(name) ?? 0)} of ${plural(this.recordings, 'recording')}`
    return `BIDS marks it bad${this.recordings > 1 ? ` in ${share}` : ''}.`
  }

  /** One that is left out everywhere stays as it is, for a user who asks for it all the same. */
  private blendsFor(
    channels: readonly Channel[],
    described: readonly (Described | undefined)[],
    sidecars: Sidecars,
  ): Map<number, Blend> {
    const bad = range(channels.length).filter((own) => described[own]?.isBad && !this.whyLeftOut(channels[own].name))
    const places = bad.length > 0 ? placesIn(sidecars, this.files) : new Map<string, number[]>()
    const placeOf = (channel: number): number[] => places.get(channels[channel].name) ?? [NaN, NaN, NaN]
    const kindOf = (channel: number): string =>
      JSON.stringify([described[channel]?.type, channels[channel].unit, channels[channel].rate])
    const blends = bad.map((own): [number, Blend] => {
      const good = range(channels.length).filter((other) => !described[other]?.isBad && kindOf(other) === kindOf(own))
      const distanceTo = (other: number): number =>
        Math.hypot(...placeOf(own).map((at, axis) => at - placeOf(other)[axis]))
      return [own, blendOf(good, distanceTo)]
    })
    return new Map(blends.filter(([, blend]) => blend.length > 0))
  }
}
