// A model for each subject, cross-validated over that subject's own runs, or else blocks of time.
import { range } from '../../arrays'
import { InputError } from '../../errors'
import { randomFor } from '../../random'
import { attributeWith, type Attribute } from '../attributes'
import { episodesOf, mostBlocksOf } from '../splits/blocks'
import { areEnough, classesOf, divide, sharesOf, timelineOf, type Layout, type Samples } from '../splits/layout'
import { countOf } from '../splits/partition'
import { DisjointSets } from '../splits/sets'
import {
  bySubject,
  columnNamed,
  labelsVary,
  plain,
  subjectsIn,
  USUAL_FOLDS,
  type DesignedFold,
  type Designer,
} from './design'
import { assumedTimeline } from './order'

/** What is kept whole, the finest first. A run's number may start again in each session. */
function runColumnsOf(samples: Samples, column: string | undefined): Attribute[][] {
  if (column !== undefined) return [[columnNamed(column, samples)]]
  const { attributes } = samples
  const session = attributeWith('session', attributes) ?? []
  const runs = [attributeWith('recording', attributes), attributes?.find(({ name }) => plain(name) === 'run')]
  return [...runs.flatMap((run) => (run ? [[run, session].flat()] : [])), [session].flat()]
}

/** Each sample's set of those of its subject that agree in all `columns`, overlap, or are copies. */
export function runsOf(samples: Samples, columns: readonly Attribute[]): Int32Array {
  const { labels, relations = {} } = samples
  const subjects = subjectsIn(samples)
  const sets = new DisjointSets(labels.length)
  const firsts = new Map<string, number>()
  for (let sample = 0; columns.length > 0 && sample < labels.length; sample++) {
    const key = `${subjects?.[sample]} ${columns.map(({ codes }) => codes[sample]).join()}`
    if (!firsts.has(key)) firsts.set(key, sample)
    sets.join(firsts.get(key) ?? sample, sample)
  }
  for (const keys of [relations.found?.lines, relations.copies]) if (keys) sets.joinBy(keys)
  return sets.roots()
}

/** How one subject's samples can be divided: by runs where there are `fewest` that will do, else by time. */
export type LayoutWithin = (own: readonly number[], fewest: number) => Exclude<Layout, { by: 'stratified' }>

export function layoutWithin(samples: Samples, column?: string): LayoutWithin {
  const labels = classesOf(samples)
  const candidates = runColumnsOf(samples, column).map((columns) => runsOf(samples, columns))
  const timeline = timelineOf(samples) ?? assumedTimeline(samples)
  return (own, fewest) => {
    // Runs of one sample each keep no neighbours together.
    const units = candidates.find((runs) => {
      const count = countOf(own, runs)
      return count >= fewest && (column !== undefined || (count <= own.length / 2 && areEnough(own, labels, runs)))
    })
    if (units) return { by: 'related', most: countOf(own, units), units }
    return { by: 'blocks', most: Math.max(2, mostBlocksOf(episodesOf(own, labels, timeline))), timeline }
  }
}

/** With two, each model would learn from half the data. So two are used only where there are to be two folds anyway. */
const FEWEST_RUNS = 3

function nameOf(layout: Layout, place: number, count: number): string {
  const which = count > 1 ? ` ${place + 1} of ${count}` : ''
  if (layout.by === 'blocks') return `block${which}`
  return count === layout.most ? `run${which}` : `set of runs${which}`
}

export const withinSubject: Designer = ({ folds: asked, column, seed }, samples, usable) => {
  const subjects = subjectsIn(samples)
  const layoutOf = layoutWithin(samples, column)
  const laidOut = bySubject(samples, usable)
    .filter((own) => own.length > 1 && labelsVary(samples, own))
    .map((own) => {
      const layout = layoutOf(own, column === undefined ? FEWEST_RUNS : 2)
      return { own, layout: Math.min(asked ?? USUAL_FOLDS, layout.most) > 2 ? layout : layoutOf(own, 2) }
    })
  if (laidOut.length === 0) {
    throw new InputError(
      'Each subject has one label, so a model of one subject has nothing to tell apart. Leave split.by out, to score on new subjects.',
    )
  }
  const folds = Math.min(
    asked ?? USUAL_FOLDS,
    laidOut.reduce((most, { layout }) => Math.max(most, layout.most), 0),
  )

  function* parts(): Generator<DesignedFold> {
    for (const { own, layout } of laidOut) {
      const owner = subjects?.[own[0]]
      const count = Math.min(folds, layout.most)
      const dealt = divide(layout, own, samples, sharesOf(count), randomFor(seed, owner ?? 0, 'folds'))
      // So that run 1 is the first in the data.
      if (count > 1 && layout.by !== 'blocks') dealt.sort(([a], [b]) => a - b)
      for (const place of range(count)) {
        const train = dealt.filter((_, other) => other !== place).flat()
        yield { train, heldOut: dealt[place], owner, part: nameOf(layout, place, count) }
      }
    }
  }
  return { folds, parts }
}
