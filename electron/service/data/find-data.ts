// Finds the very data that a run began with, for a resume, a rerun or a refit.
import { existsSync } from 'node:fs'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import type { DataRecord, RunRecord } from '#shared/runs/record'
import type { Moved } from '#shared/runs/run'
import { EXAMPLE_PATH, type Warning } from '#shared/samples/dataset'
import type { ServiceContext } from '../context'
import { openDataset, type OpenDataset, type Part } from './open-data'

export interface FoundData {
  /** The settings, with the paths from now on. */
  found: Pick<Settings, 'data' | 'adapt'>
  /** To log. */
  notes: string[]
  warnings: Warning[]
}

const notFound = (part: Part, fault: string, advice = ''): InputError =>
  new InputError(`${fault} Point to it with --${part}.${advice}`, {
    code: 'data-not-found',
    formMessage: `${fault} Choose it here.${advice}`,
  })

/** 0.1.0 read files literally, and kept no conventions. */
async function readAsThen(known: DataRecord, read: (literal?: boolean) => Promise<OpenDataset>): Promise<OpenDataset> {
  if (known.conventions) return read()
  const usual = await read().catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error
  })
  return usual?.fingerprint === known.fingerprint ? usual : read(true)
}

/** `told` has where the user says that a dataset is now. Where they say nothing, the converted copy will do. */
export async function findDataAgain(
  context: ServiceContext,
  { settings, data, test, target }: RunRecord,
  told: Moved,
): Promise<FoundData> {
  const notes: string[] = []
  const warnings: Warning[] = []
  // Parts that share a file move together.
  const isOneFile = settings.data.test === settings.data.path
  const given = isOneFile ? { ...told, data: told.data ?? told.test, test: told.test ?? told.data } : told

  async function find(part: Part, known: DataRecord, stored: string, reading = settings): Promise<string> {
    const path = given[part] ?? stored
    const isTold = given[part] !== undefined

    const isGone = !isTold && path !== EXAMPLE_PATH && !existsSync(path)
    const read = (literal = reading.data.literal): Promise<OpenDataset> =>
      openDataset(
        context,
        { ...reading, data: { ...reading.data, literal } },
        part,
        path,
        false,
        part === 'data' ? undefined : data.conventions,
      )
    const opened = isGone
      ? undefined
      : await readAsThen(known, read).catch((error: unknown) => {
          if (isTold || !(error instanceof InputError)) throw error
          notes.push(`It cannot be read as it is now: ${error.message}`)
        })
    if (opened?.fingerprint === known.fingerprint) {
      warnings.push(...opened.warnings.filter(({ code }) => code === 'copy-damaged'))
      return opened.source.path
    }

    const copy = isTold ? undefined : await context.library.checkCopy(known.fingerprint)
    if (copy === 'whole') {
      const message = `${path} has changed since the run began${known.conventions ? '' : ', or is now read otherwise'}. The run goes on with its converted copy of the data as it was then.`
      if (isGone) notes.push(`${path} is no longer there, so the workspace's converted copy is used.`)
      else warnings.push({ code: 'data-changed', message })
      return path
    }
    const ofCopy = copy === 'damaged' ? ", and the workspace's converted copy is damaged" : ''
    if (isGone) throw notFound(part, `${path} is no longer there${ofCopy}. Has it moved?`)
    const prints = opened
      ? `Its fingerprint starts ${opened.fingerprint.slice(0, 12)}, and the run's starts ${known.fingerprint.slice(0, 12)}.`
      : notes.at(-1)
    throw notFound(
      part,
      `${path} is not the data that this run began with${ofCopy}. ${prints} Is the original elsewhere?`,
      ' Otherwise, start a new run.',
    )
  }

  if (given.test !== undefined && !test) throw new InputError('This run has no fixed test set.')
  if (given.target !== undefined && !target) throw new InputError('This run has no separate target set.')
  const found: FoundData['found'] = { data: { ...settings.data, path: await find('data', data, settings.data.path) } }
  if (test && settings.data.test !== undefined) {
    found.data.test = await find('test', test, settings.data.test, { ...settings, ...found })
  }
  if (target && settings.adapt?.target !== undefined) {
    found.adapt = { ...settings.adapt, target: await find('target', target, settings.adapt.target) }
  }
  return { found, notes, warnings }
}
