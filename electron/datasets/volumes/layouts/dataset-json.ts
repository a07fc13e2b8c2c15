// The dataset.json of the Medical Segmentation Decathlon and of nnU-Net, versions 1 and 2.
import { z } from 'zod'
import { InputError, messageOf } from '#shared/errors'
import { quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { readText } from '../../../files/text'
import { LONGEST_NAME } from '../formats/format'
import type { Described } from './listed'

const JSON_BYTES = 2 ** 25

const names = z.record(z.string(), z.string())
const value = z.union([z.number(), z.string()])
const schema = z.object({
  /** From value to name, or in nnU-Net 2 from name to value, or to the values of a region. */
  labels: z.record(z.string(), z.union([value, z.array(value)])).optional(),
  channel_names: z.union([names, z.array(z.string())]).optional(),
  modality: z.union([names, z.array(z.string()), z.string()]).optional(),
  file_ending: z.string().optional(),
  /** nnU-Net writes only the names here, and MONAI a list for several channels. */
  training: z.array(z.unknown()).optional(),
  dataset: z.unknown().optional(),
})
const pair = z.object({ image: z.union([z.string(), z.array(z.string()).min(1)]), label: z.string() })
const byName = z.record(z.string(), z.object({ images: z.array(z.string()).min(1), label: z.string() }))

export interface DatasetJson {
  described: Described
  ending: string | undefined
  /** The training cases, where it lists their files. */
  listed: { name?: string; images: string[]; label: string }[]
}

export function readJson(path: string): unknown {
  const text = readText(path, JSON_BYTES, 'such a file')
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new InputError(`${path}: it is not valid JSON (${messageOf(error)}).`, { cause: error })
  }
}

const isWhole = (text: unknown): boolean => /^-?\d{1,8}$/.test(String(text))
const shortened = (name: string): string => name.trim().slice(0, LONGEST_NAME)

function labelsOf(path: string, labels: NonNullable<z.infer<typeof schema>['labels']>): Omit<Described, 'path'> {
  const entries = Object.entries(labels)
  if (entries.length > LIMITS.voxelClasses + 1) {
    throw new InputError(`${path}: it has ${entries.length} labels, and the most is ${LIMITS.voxelClasses}.`)
  }
  const isByValue = entries.every(([key, name]) => isWhole(key) && typeof name === 'string')
  const all = entries.map(([key, given]) => {
    const [name, values] = isByValue ? [String(given), [key]] : [key, [given].flat()]
    if (values.length === 0 || !values.every(isWhole)) {
      throw new InputError(`${path}: the label ${quote(name)} needs a whole number, or a list of them.`)
    }
    return { name: shortened(name), values: values.map(Number) }
  })
  const ignored = all.find(({ name }) => name === 'ignore')
  if (ignored && ignored.values.length > 1) throw new InputError(`${path}: the label "ignore" may have only one value.`)
  const ignore = ignored?.values[0]
  const known = [...new Set([0, ...all.flatMap(({ values }) => values)])]
  if (all.every(({ values }) => values.length === 1)) {
    return { ignore, known, labelNames: Object.fromEntries(all.map(({ name, values }) => [values[0], name])) }
  }
  const regions = all.filter((label) => label !== ignored && label.values.some(Boolean))
  if (regions.some(({ values }) => ignore !== undefined && values.includes(ignore))) {
    throw new InputError(`${path}: a region has the value of the label "ignore".`)
  }
  // One region is learnt as one class.
  const keyOf = (channel: number): string => (regions.length > 1 ? `channel ${channel}` : '1')
  return {
    ignore,
    known,
    regions: regions.map(({ values }) => values),
    labelNames: Object.fromEntries(regions.map(({ name }, channel) => [keyOf(channel), name])),
  }
}

export function readDatasetJson(path: string): DatasetJson {
  const parsed = schema.safeParse(readJson(path))
  if (!parsed.success) {
    const field = parsed.error.issues[0].path.at(0)
    throw new InputError(
      `${path}: ${field ? quote(String(field)) : 'it'} is not as the Decathlon or nnU-Net writes it.`,
    )
  }
  const { labels, channel_names, modality, file_ending, training, dataset } = parsed.data
  const channels = channel_names ?? modality ?? []
  const pairs = z.array(pair).safeParse(training).data ?? []
  return {
    described: {
      path,
      ...(labels && Object.keys(labels).length > 0 && labelsOf(path, labels)),
      channelNames: (typeof channels === 'string' ? [channels] : Object.values(channels)).map(shortened),
    },
    ending: file_ending,
    listed: [
      ...pairs.map(({ image, label }) => ({ images: [image].flat(), label })),
      ...Object.entries(byName.safeParse(dataset).data ?? {}).map(([name, files]) => ({ name, ...files })),
    ],
  }
}
