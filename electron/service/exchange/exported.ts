// Reads an exported folder's manifest, which may come from anyone.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { alignmentSchema } from '#shared/alignment/alignment'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { FILTERS, NORMALISATIONS } from '#shared/experiment/catalogue'
import { whole } from '#shared/experiment/fields'
import { LENGTH_RULES } from '#shared/experiment/reading/any-data'
import { dataSourceSchema } from '#shared/experiment/schema'
import { segment } from '#shared/experiment/segmenting'
import { text } from '#shared/experiment/text'
import { quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { rangeSchema } from '#shared/prediction/range'
import { LABEL_UNITS } from '#shared/prediction/verdicts'
import { EXPORT_FILES, EXPORT_FORMATS, MANIFEST_VERSION, type ExportFormat, type Target } from '#shared/runs/export'
import { conventionsSchema } from '#shared/samples/conventions'
import { STEPS, WORD_RULES } from '#shared/samples/conversations'
import { decisionSchema } from '#shared/scores/decision'
import { TASK_NAMES } from '#shared/tasks/index'
import { sha256OfFile, statOf } from '../../files/disk'
import { checkSize, readText } from '../../files/text'

const MANIFEST_BYTES = 16 * 2 ** 20
const sha256 = z.string().regex(/^[0-9a-f]{64}$/)
const size = whole(1, LIMITS.valuesPerSample)

/** Only what a prediction needs. */
const manifestSchema = z.object({
  foldwiseExport: z.literal(MANIFEST_VERSION),
  format: z.enum(keysOf(EXPORT_FORMATS)),
  classes: z.array(z.string().max(LIMITS.labelLength)).min(1).max(LIMITS.classes),
  input: z.object({
    channels: size,
    length: whole(1, 2 ** 30),
    channelOrder: z.array(z.string()),
    areChannelsNamed: z.boolean(),
    image: z.tuple([size, size]).optional(),
    patch: z.array(size).min(2).max(3).optional(),
    orientation: z.string().max(3).nullish(),
    splitting: z.object({ words: z.enum(keysOf(WORD_RULES)), isLowered: z.boolean() }).optional(),
    samplingRate: z.number().positive().nullable(),
    lengthRule: z.enum(keysOf(LENGTH_RULES)).optional(),
    alignment: alignmentSchema.optional(),
    recordingFilter: z
      .object({
        method: z.enum(keysOf(FILTERS)),
        bands: z.array(z.number().min(0)).min(2).max(40),
        isStop: z.boolean(),
      })
      .optional(),
  }),
  data: z.object({
    fingerprint: sha256,
    columns: z.object({ set: sha256, order: sha256 }).nullable(),
    conventions: conventionsSchema.optional(),
  }),
  decision: decisionSchema.optional(),
  training: z.object({ range: rangeSchema.optional(), labelUnit: z.enum(LABEL_UNITS).optional() }).optional(),
  settings: z.object({
    task: z.enum(TASK_NAMES),
    data: dataSourceSchema.strip(),
    preprocess: z.object({ normalize: z.enum(keysOf(NORMALISATIONS)) }),
    model: z.object({ name: z.string().max(100).optional(), widths: z.array(size).max(8).optional() }),
    segment: segment.strip().optional(),
    text: text.strip().optional(),
  }),
  steps: z
    .record(z.enum(keysOf(STEPS)), z.object({ inputs: z.array(z.object({ shape: z.array(size.nullable()) })) }))
    .optional(),
  files: z.record(z.string().regex(/^(encoder\/|decoder\/)?\w[\w.]*$/), sha256),
})

function parse(path: string): z.output<typeof manifestSchema> {
  const json = readText(path, MANIFEST_BYTES, 'a manifest')
  let raw: unknown
  try {
    raw = JSON.parse(json)
  } catch (cause) {
    throw new InputError(`${path}: this is not JSON. Export the model again.`, { cause })
  }
  const version = z.object({ foldwiseExport: z.number() }).safeParse(raw).data?.foldwiseExport
  if (version === undefined) throw new InputError(`${path}: this is not the manifest of a Foldwise export.`)
  if (version > MANIFEST_VERSION) {
    throw new InputError(`${path} was exported by a newer Foldwise. Update Foldwise to use it.`)
  }
  const parsed = manifestSchema.safeParse(raw)
  if (!parsed.success) {
    throw new InputError(
      `${path} is damaged at ${quote(parsed.error.issues[0].path.join('.'))}. Export the model again.`,
    )
  }
  const { classes, decision } = parsed.data
  if (decision?.positive !== undefined && !classes.includes(decision.positive)) {
    throw new InputError(
      `${path} is damaged at "decision.positive", which is none of its classes. Export the model again.`,
    )
  }
  return parsed.data
}

/** Also checks the model's files against their checksums. */
export function readExported(folder: string): Target & { format: ExportFormat } {
  const path = join(folder, EXPORT_FILES.manifest)
  if (!statOf(folder).isDirectory() || !existsSync(path)) {
    throw new InputError(
      `${folder} is neither a run's id nor an exported folder, which has a ${EXPORT_FILES.manifest}.`,
    )
  }
  const { files, ...manifest } = parse(path)
  for (const [name, expected] of Object.entries(files)) {
    checkSize(join(folder, name), 2 * LIMITS.exportBytes, "a model's file")
    if (sha256OfFile(join(folder, name)) !== expected) {
      throw new InputError(
        `${join(folder, name)} does not match its checksum in the manifest. Was it copied completely?`,
      )
    }
  }
  return manifest
}
