// Where each sample came from. It is no part of the fingerprint, so it is kept with the dataset's entry, not in its copy.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { median } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import type { Attribute } from '#shared/samples/attributes'
import { datasetKindOf, type DatasetInfo, type Origins, type Relations, type Timeline } from '#shared/samples/dataset'
import type { DatasetKind } from '#shared/samples/kinds'
import { inFileOrder } from '#shared/samples/splits/layout'
import { readNpy, writeNpy } from '../files/npy'
import { GatheredAttributes, inOrder } from './attributes/gather'
import type { Labelling } from './cache'
import type { RawSample } from './formats/reader'
import { labelNamesOf, labelText } from './labels/targets'
import { canonicalName } from './names'
import { decodeRelations, encodeRelations } from './relations/stored'

export const ORIGIN_FILES = { names: 'origins.json', relations: 'relations.npy' }

/** The different names, and each sample's place among them or −1. */
interface Coded {
  names: string[]
  codes: number[]
}
const FIELDS = ['id', 'session', 'recording'] as const
type Field = (typeof FIELDS)[number]

interface OriginNames extends Partial<Record<Field, Coded>> {
  /** The spans of the stated timeline are seconds. */
  hasSeconds: boolean
  attributes?: (Omit<Attribute, 'codes'> & { codes: number[] })[]
}

export class OriginTable {
  private readonly fields = Object.fromEntries(
    FIELDS.map((field) => [field, { seen: new Map<string, number>(), codes: [] as number[] }]),
  )
  private readonly columns = new GatheredAttributes()
  private readonly starts: number[] = []
  private readonly ends: number[] = []

  push(sample: Pick<RawSample, Field | 'span' | 'cells'>): void {
    this.columns.push(sample.cells)
    for (const field of FIELDS) this.add(field, sample[field])
    if (!sample.span) return
    this.starts.push(sample.span[0])
    this.ends.push(sample.span[1])
  }

  /** Every sample has one. Of a folder's files of trials, only some may say when theirs began. */
  private get hasSpans(): boolean {
    return this.starts.length > 0 && this.starts.length === this.fields.recording.codes.length
  }

  /** Undefined unless every sample has one. */
  namesOf(field: Field): string[] | undefined {
    const { seen, codes } = this.fields[field]
    const names = [...seen.keys()]
    return codes.includes(-1) ? undefined : codes.map((code) => names[code])
  }

  /** For what the names of the subjects turn out to hold. */
  replace(field: Field, names: readonly (string | undefined)[]): void {
    this.fields[field] = { seen: new Map(), codes: [] }
    for (const name of names) this.add(field, name)
  }

  /** One line for each recording. Without times, the order of the file stands in for them, unless subjects make that needless. */
  timeline(groups: Int32Array | null): Timeline | undefined {
    const { seen, codes } = this.fields.recording
    const { hasSpans } = this
    if (!hasSpans && (seen.size < 2 || seen.size === codes.length || groups?.some((group) => group !== groups[0]))) {
      return undefined
    }
    const lines = Int32Array.from(codes)
    if (!hasSpans) return inFileOrder(lines)
    const gap = median(this.ends.slice(0, 100).map((end, sample) => end - this.starts[sample]))
    return { lines, starts: Float64Array.from(this.starts), ends: Float64Array.from(this.ends), gap }
  }

  /** The session and the recording come first. Each takes the name, and the place, of a column that says the same. */
  attributes(groups: Int32Array | null): Attribute[] {
    let columns = this.columns.finish(groups)
    const occasions = (['session', 'recording'] as const).flatMap((role): Attribute | [] => {
      const { seen, codes } = this.fields[role]
      if (seen.size === 0) return []
      const own = inOrder({ values: [...seen.keys()], codes })
      const twin = columns.find((column) => column.codes.every((code, sample) => code === own.codes[sample]))
      const isNamesake =
        twin !== undefined && twin.values.every((value, code) => canonicalName(own.values[code]) === value)
      if (isNamesake) columns = columns.filter((column) => column !== twin)
      const name = isNamesake && !/^folder \d+$/.test(twin.name) ? twin.name : role
      return { name, role, ...own }
    })
    return [...occasions, ...columns.filter(({ name }) => !occasions.some((own) => own.name === name))]
  }

  write(folder: string, relations: Relations, attributes: readonly Attribute[]): void {
    const fields = FIELDS.map((field) => ({ field, ...this.fields[field] })).filter(({ seen }) => seen.size > 0)
    const names: OriginNames = {
      ...Object.fromEntries(fields.map(({ field, seen, codes }) => [field, { names: [...seen.keys()], codes }])),
      hasSeconds: this.hasSpans,
      attributes: attributes.map((own) => ({ ...own, codes: [...own.codes] })),
    }
    writeFileSync(join(folder, ORIGIN_FILES.names), JSON.stringify(names))
    writeNpy(join(folder, ORIGIN_FILES.relations), encodeRelations(relations))
  }

  private add(field: Field, name: string | undefined): void {
    const { seen, codes } = this.fields[field]
    if (name !== undefined && !seen.has(name)) seen.set(name, seen.size)
    codes.push(name === undefined ? -1 : (seen.get(name) ?? -1))
  }
}

export const readOrigins = (folder: string): Origins => ({
  names: readFileSync(join(folder, ORIGIN_FILES.names), 'utf8'),
  relations: readNpy(join(folder, ORIGIN_FILES.relations), '<f8'),
})

/** From the `names` of a dataset's origins. */
export const attributesIn = (json: string): Attribute[] =>
  (JSON.parse(json) as OriginNames).attributes?.map((own) => ({ ...own, codes: Int32Array.from(own.codes) })) ?? []

const HAS_SAMPLE_LABELS: Record<DatasetKind, boolean> = { signals: true, volumes: false, conversations: false }

export function* originLines(info: DatasetInfo, labelling: Labelling, origins: Origins): Generator<string> {
  const { groups } = info
  const labelNames = labelNamesOf(info)
  const names = JSON.parse(origins.names) as OriginNames
  const { stated, found, copies } = decodeRelations(origins.relations)
  const fixed = ['sample', 'id', 'label', 'subject', 'session', 'recording', 'start', 'end', 'copyOf']
  const others = names.attributes?.filter(({ role }) => role !== 'session' && role !== 'recording') ?? []
  yield csvLine([...fixed, ...others.map(({ name }) => (fixed.includes(name) ? `${name} (column)` : name))])
  for (const sample of labelling.labels.keys()) {
    const [id, session, recording] = FIELDS.map((field) => names[field]?.names[names[field].codes[sample]] ?? '')
    const isPieced = !names.hasSeconds && found !== undefined && found.lines[sample] >= 0
    const pieced = isPieced ? found : undefined
    const timeline = names.hasSeconds ? stated : pieced
    const span = [timeline?.starts, timeline?.ends].map((times) => (times ? Number(times[sample].toFixed(6)) : ''))
    const subject = labelling.groups ? groups[labelling.groups[sample]].name : ''
    const place = isPieced && recording === '' ? `around sample ${found.lines[sample]}` : recording
    const original = copies && copies[sample] !== sample ? copies[sample] : ''
    yield csvLine([
      sample,
      id,
      HAS_SAMPLE_LABELS[datasetKindOf(info)] ? labelText(labelling, labelNames, sample) : '',
      subject,
      session,
      place,
      ...span,
      original,
      ...others.map(({ values, codes }) => values[codes[sample]] ?? ''),
    ])
  }
}
