// The .vhdr file of BrainVision, which describes the data and names its files.
import { existsSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { range } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { findNamedFile } from '../../../../files/named'
import { checkSize, linesOf } from '../../../../files/text'
import { RECORDING_LIMITS } from '../limits'

export interface Entry {
  /** In lower case and without spaces, as the key is. */
  section: string
  key: string
  value: string
  line: number
}

const simplified = (name: string): string => name.toLowerCase().replace(/\s/g, '')

/** The lines of a header or of a file of markers. The free text under [Comment] is not looked at. */
export function* entriesOf(path: string, kind: 'header' | 'marker'): Generator<Entry> {
  let section: string | undefined
  let isKnown = false
  for (const { number, text } of linesOf(path)) {
    const line = text.trim()
    isKnown ||= /^Brain ?Vision|^\[(Common|Marker) Infos\]/i.test(line)
    if (line.startsWith('[') && line.endsWith(']')) section = simplified(line.slice(1, -1))
    const equals = line.indexOf('=')
    if (section === undefined || section === 'comment' || line.startsWith(';') || equals < 0) continue
    yield { section, key: simplified(line.slice(0, equals)), value: line.slice(equals + 1).trim(), line: number }
  }
  if (!isKnown) throw new InputError(`${path}: this is not a BrainVision ${kind} file.`)
}

/** A comma inside a field is written as \1. */
export const fieldsOf = (value: string): (string | undefined)[] =>
  value.split(',').map((field) => field.replaceAll('\\1', ',').trim())

export interface HeaderChannel {
  name: string
  resolution: number
  unit: string
}

const SETTINGS = ['commoninfos', 'binaryinfos', 'asciiinfos']
const DATA_EXTENSIONS = ['.eeg', '.dat', '.seg', '.avg']

export class Header {
  private readonly settings = new Map<string, string>()
  private readonly channelLines = new Map<string, string>()

  /** `dataset` is the path that the user gave. */
  constructor(
    readonly path: string,
    private readonly dataset: string,
  ) {
    checkSize(path, RECORDING_LIMITS.headerBytes, 'a header')
    for (const { section, key, value } of entriesOf(path, 'header')) {
      if (SETTINGS.includes(section)) this.settings.set(key, value)
      if (section === 'channelinfos') this.channelLines.set(key, value)
    }
  }

  /** In capitals. */
  word(key: string): string | undefined {
    return this.settings.get(simplified(key))?.toUpperCase() || undefined
  }

  /** Zero if it is not given. */
  count(key: string): number {
    return this.numberIn(this.word(key) ?? '0', key, (value) => Number.isSafeInteger(value) && value >= 0)
  }

  get rate(): number {
    const fits = (value: number): boolean => value >= 1e-3 && value <= 1e12
    const rate = 1e6 / this.numberIn(this.word('SamplingInterval') ?? '', 'SamplingInterval', fits)
    // An interval is rounded, as 3333.33 is for 300 Hz.
    return Math.abs(rate - Math.round(rate)) < 2e-6 * rate ? Math.round(rate) : rate
  }

  channels(): HeaderChannel[] {
    const count = this.count('NumberOfChannels')
    if (count === 0 || count > RECORDING_LIMITS.channels) {
      throw new InputError(
        `${this.path}: NumberOfChannels must be from 1 to ${formatCount(RECORDING_LIMITS.channels)}.`,
      )
    }
    return range(count).map((index) => {
      const line = this.channelLines.get(`ch${index + 1}`)
      // Its resolution would be a guess.
      if (line === undefined && this.channelLines.size > 0) {
        throw new InputError(`${this.path}: the header is damaged: it has ${count} channels, and no Ch${index + 1}.`)
      }
      const [name, , resolution, unit] = fieldsOf(line ?? '')
      return {
        name: name || String(index + 1),
        resolution: this.numberIn(resolution || '1', `the resolution of Ch${index + 1}`),
        unit: unit || 'µV',
      }
    })
  }

  dataFile(): string {
    const found = this.file('DataFile', DATA_EXTENSIONS)
    if (found !== undefined) return found
    const name = this.settings.get('datafile')
    throw new InputError(`${this.path}: it names ${name ? `${quote(name)}, which is not beside it` : 'no DataFile'}.`)
  }

  markerFile(): string | undefined {
    return this.file('MarkerFile', ['.vmrk'])
  }

  /** Renaming a recording's files leaves their old names in its header, so those of the header's own name stand in. */
  private file(key: string, extensions: readonly string[]): string | undefined {
    const { path, dataset } = this
    const stem = basename(path, extname(path))
    const name = this.settings.get(simplified(key))?.replaceAll('$b', () => stem)
    const named = name ? findNamedFile(path, name, dataset) : undefined
    const itsHeader = named && join(dirname(named), basename(named, extname(named)) + extname(path))
    if (itsHeader && (itsHeader === path || !existsSync(itsHeader))) return named
    for (const extension of [extname(name ?? ''), ...extensions].filter(Boolean)) {
      const own = findNamedFile(path, stem + extension, dataset)
      if (own !== undefined) return own
    }
    return named
  }

  private numberIn(text: string, what: string, fits: (value: number) => boolean = Number.isFinite): number {
    const plain = text.replace(',', '.')
    if (isDecimal(plain) && fits(Number(plain))) return Number(plain)
    throw new InputError(`${this.path}: the header is damaged: ${what} is ${text ? quote(text) : 'missing'}.`)
  }
}
