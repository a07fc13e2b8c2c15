// What a fold's model says of its samples, whole and with each part replaced.
import { dirname } from 'node:path'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { isNetwork } from '#shared/experiment/network'
import type { Trial } from '#shared/explain/jobs'
import type { Cut } from '#shared/explain/parts'
import type { Member } from '#shared/runs/export'
import { shapeOf, type SampleShape } from '#shared/samples/dataset'
import { rowOf, sideBySide } from '#shared/scores/predictions'
import { decided } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import type { Answers } from '#shared/tasks/spec'
import { truthOfSamples } from '../../datasets/answers'
import { readLabelling, Signals } from '../../datasets/cache'
import { Pipeline } from '../../datasets/signals/pipeline'
import type { Predictor } from '../export/format'
import { preprocessingOf } from '../export/trained'
import type { Coupling } from './coupling'
import { Swapper } from './swap'

/** In samples, and in their values. */
const BATCH = { most: 256, ofNetwork: 2 ** 17, ofBlend: 2 ** 22 }

/** The rows that a trainer would save of `changed`. `originalOf` gives a row's sample as it was. */
type Answerer = (
  changed: Float32Array,
  size: number,
  originalOf: (row: number) => Float32Array,
) => Promise<Float32Array>

function answererFor(member: Member, predict: Predictor): Answerer {
  const { settings, facts } = member.job
  const { savedOutputs = [], outputs } = specOf(settings)
  if (!outputs.includes('reconstruction')) {
    return async (changed, size) => {
      const found = await predict(changed, size, savedOutputs)
      return sideBySide(
        savedOutputs.map((name) => found[name]),
        size,
      )
    }
  }
  // A model that rebuilds its input is held to the sample as it was. Its own error would be that on the changed one.
  const pipeline = new Pipeline({ shape: shapeOf(facts), steps: preprocessingOf(member), augment: undefined })
  return async (changed, size, originalOf) => {
    const { reconstruction } = await predict(changed, size, ['reconstruction'])
    const wanted = pipeline.batch(size, (row) => originalOf(row).slice())
    return Float32Array.from(range(size), (row) => {
      const own = rowOf(wanted, size, row)
      return (
        rowOf(reconstruction, size, row).reduce((total, value, at) => total + (value - own[at]) ** 2, 0) / own.length
      )
    })
  }
}

/** With it, a sample stays as it is. */
export const NO_CUT: Cut = { channels: [0, 0] }

/** For each cut, a row for each of the trial's pairs. `tell` hears the share that is done. */
export async function answersFor(
  { member, threshold, samples, donors }: Trial,
  predict: Predictor,
  { shape, cuts, coupling }: { shape: SampleShape; cuts: readonly Cut[]; coupling?: Coupling },
  tell: (share: number) => void,
): Promise<Answers[]> {
  const { settings, classes, data, test } = member.job
  const answer = answererFor(member, predict)
  const width = shape.channels * shape.length
  const all = samples.length * cuts.length
  const batch = Math.max(
    1,
    Math.min(BATCH.most, Math.floor(BATCH[isNetwork(settings) ? 'ofNetwork' : 'ofBlend'] / width)),
  )
  const outputs: Float32Array[] = []
  const signals = new Signals((test ?? data).signals)
  try {
    // The cuts of one pair follow each other, so only that pair is held.
    let held: { pair: number; own: Float32Array; swapper: Swapper } | undefined
    for (let first = 0; first < all; first += batch) {
      tell(first / all)
      const size = Math.min(batch, all - first)
      const changed = new Float32Array(size * width)
      const originals = range(size).map((row) => {
        const pair = Math.floor((first + row) / cuts.length)
        if (held?.pair !== pair) {
          const own = signals.read(samples[pair])
          held = { pair, own, swapper: new Swapper(own, signals.read(donors[pair]), shape, coupling) }
        }
        held.swapper.write(cuts[(first + row) % cuts.length], rowOf(changed, size, row))
        return held.own
      })
      const rows = await answer(changed, size, (row) => originals[row])
      if (!rows.every(Number.isFinite)) {
        throw new InputError('The model gives no finite answer once a part is replaced, so it cannot be explained.')
      }
      for (const row of range(size)) {
        const own = rowOf(rows, size, row)
        const ofCut = (outputs[(first + row) % cuts.length] ??= new Float32Array(samples.length * own.length))
        ofCut.set(own, Math.floor((first + row) / cuts.length) * own.length)
      }
    }
  } finally {
    signals.close()
  }
  const truth = truthOfSamples(readLabelling(dirname((test ?? data).labels)), samples, classes)
  return outputs.map((own) => decided(settings, { ...truth, outputs: own }, threshold))
}
