// A run's finished folds, each with its model and the samples that it was scored on.
import { existsSync } from 'node:fs'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { PART_KINDS } from '#shared/explain/explanation'
import type { Trial } from '#shared/explain/jobs'
import { donorsFor, type Donors } from '#shared/explain/pairs'
import type { Cut, Layout, Part } from '#shared/explain/parts'
import { whyNoExplanation } from '#shared/explain/refusal'
import { randomFor, type RandomKey } from '#shared/random'
import type { DataRecord, RunRecord } from '#shared/runs/record'
import { isPerSubject } from '#shared/samples/splits/designs'
import { samplesIn } from '#shared/samples/splits/roles'
import { signalsPath } from '../../datasets/cache'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import type { Shipping } from '../exchange/shipping'
import { rolesOf, samplesOfRun, type RunSamples } from '../results/predictions'
import { describeRun } from '../results/results'
import { jobFor } from '../running/jobs'
import { trainedSamplesFor } from './effort'

export interface Models extends RunSamples {
  record: RunRecord
  folds: StoredFold[]
  /** The path of the scored samples: the fixed test set if there is one. Refuses if the workspace lacks the run's data. */
  findSignals(): string
  heldOutBy(fold: StoredFold): number[]
  donorsOf(fold: StoredFold): Donors
  modelOf(fold: StoredFold): Omit<Trial, 'samples' | 'donors'>
  keyOf(fold: StoredFold): RandomKey
}

export function openModels({ workspace, native }: Shipping, id: string): Models {
  const refusal = whyNoExplanation(describeRun(workspace.db, id))
  if (refusal) throw new InputError(refusal)
  const record = readRecord(workspace.db, id)
  const { test, settings } = record
  const scored = samplesOfRun(workspace, id, record, test ? 'test' : 'data')
  const keyOf = ({ repeat, fold }: StoredFold): RandomKey => [settings.seed, repeat, fold, 'explain']
  const pathOf = ({ fingerprint }: DataRecord, what: string): string => {
    const path = signalsPath(workspace.datasetFolder(fingerprint))
    if (existsSync(path)) return path
    throw new InputError(
      `To explain run ${id} takes its ${what}, which is not in this workspace. Add it under Datasets, or inspect it.`,
    )
  }
  const heldOutBy = (fold: StoredFold): number[] =>
    test ? range(test.samples) : samplesIn(rolesOf(workspace, id, fold), 'test')

  /** Another person's signal would only shock a model of one. */
  function donorsOf(fold: StoredFold): Donors {
    const { groups } = scored.labelling
    const heldOut = heldOutBy(fold)
    const own =
      groups && isPerSubject(settings.split)
        ? range(groups.length).filter((sample) => groups[sample] === groups[heldOut[0]])
        : undefined
    return donorsFor(scored.labelling, heldOut, keyOf(fold), own)
  }
  return {
    ...scored,
    record,
    folds: readFolds(workspace.db, id).filter(({ result }) => result),
    findSignals() {
      const path = pathOf(record.data, 'dataset')
      return test ? pathOf(test, 'test set') : path
    },
    heldOutBy,
    donorsOf,
    modelOf: (fold) => ({
      member: {
        job: jobFor(workspace, id, fold, [], native),
        checkpoint: null,
        weightsSha256: fold.result?.weightsSha256 ?? null,
      },
      threshold: fold.result?.threshold,
      trained: randomFor(...keyOf(fold), 'trained')
        .shuffle(samplesIn(rolesOf(workspace, id, fold), 'train'))
        .slice(0, trainedSamplesFor(record)),
    }),
    keyOf,
  }
}

/** The channels come first. */
export const cutsOf = (layout: Layout): Cut[] => PART_KINDS.flatMap((kind) => layout[kind].map(({ cut }) => cut))

/** Gives parts what was found for their cuts, which is in the order of `cutsOf`. */
export function withFindings<Found>(layout: Layout, found: readonly Found[]) {
  const byCut = new Map(cutsOf(layout).map((cut, place) => [cut, found[place]]))
  return <Own extends Part>(parts: readonly Own[]): (Omit<Own, 'cut'> & Found)[] =>
    parts.map(({ cut, ...part }) => ({ ...part, ...(byCut.get(cut) as Found) }))
}
