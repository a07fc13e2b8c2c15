// Data parallelism. Whatever works sample by sample is built once for each card, and gets its share of the batch.
// Whatever spans the batch, as a loss does, is built once on the joined values. So the summed gradients are the whole
// batch's, however unevenly the samples and their weights fall. Only batch norm sees a tower's samples alone.
import { range } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import { BATCH } from '../ir'
import type { Batch, Share } from '../learner'
import { FLOAT, INT32, type GraphBuilder, type Ref } from './builder'
import type { Feed } from './session'

export interface Tower {
  /** Builds on this tower's device. */
  on<Value>(build: () => Value): Value
  /** Its share of an input. */
  take(whole: Ref): Ref
  /** Its rows of a gradient. */
  takeGradient(whole: Ref): Ref
  /** Times its share of the samples. */
  weigh(value: Ref): Ref
}

export interface Towers {
  all: readonly Tower[]
  /** In the batch's order. */
  join(parts: readonly Ref[]): Ref
  feedsFor(batch: Batch): Feed[]
}

const same = (value: Ref): Ref => value

export const ONE_TOWER: Towers = {
  all: [{ on: (build) => build(), take: same, takeGradient: same, weigh: same }],
  join: ([only]) => only,
  feedsFor: () => [],
}

/**
 * Samples are dealt out in turn, so a batch that has the source first and the target last gives each tower both.
 * A tower that gets none works on the first sample, which then counts for nothing, since kernels differ on no rows.
 */
export function towersOn(graph: GraphBuilder, devices: readonly string[], inputs: Record<string, Ref>): Towers {
  const count = devices.length
  const [order, ...rows] = range(count + 1).map(() => graph.placeholder([BATCH]))
  const shares = devices.map(() => graph.placeholder([]))
  const taken = devices.map(() => new Map<Ref, Ref>())
  const pick = (values: Ref, indices: Ref): Ref =>
    graph.gather(values, graph.node('Cast', [indices], { SrcT: FLOAT, DstT: INT32 }))
  const list = (ref: Ref, values: ArrayLike<number>): Feed => ({
    ref,
    shape: [values.length],
    values: Float32Array.from(values),
  })
  return {
    all: devices.map((device, tower) => ({
      on: (build) => graph.on(device, build),
      take: (whole) => lookUp(taken[tower].set(whole, pick(whole, rows[tower])), whole),
      takeGradient: (whole) => graph.float('Mul', [pick(whole, rows[tower]), graph.float('Sign', [shares[tower]])]),
      weigh: (value) => graph.float('Mul', [value, shares[tower]]),
    })),
    join: (parts) => pick(graph.concat(parts), order),
    feedsFor({ size, packed }) {
      const shareOf = (samples: readonly number[]): Share => packed?.shareOf(samples) ?? { rows: samples, inputs: {} }
      const dealt = range(count).map((tower) => {
        const samples = range(packed?.samples ?? size).filter((sample) => sample % count === tower)
        const share = shareOf(samples.length > 0 ? samples : [0])
        return { ...share, counted: samples.length > 0 ? share.rows : [] }
      })
      const places = range(size)
      dealt.flatMap(({ counted }) => counted).forEach((row, place) => (places[row] = place))
      return [
        list(order, places),
        ...dealt.flatMap((own, tower) => [
          list(rows[tower], own.rows),
          { ...list(shares[tower], [own.counted.length / size]), shape: [] },
          // A node that is fed is not run.
          ...Object.keys(inputs)
            .filter((name) => Object.hasOwn(own.inputs, name))
            .map((name) => list(lookUp(taken[tower], inputs[name]), own.inputs[name])),
        ]),
      ]
    },
  }
}
