// Where a label lives: in a subject, a session, a recording, a trial or a sample. It is shuffled there and no finer,
// since samples that share a label also share whatever else their subject or their moment was like.
import { range } from '../arrays'
import { plural } from '../format'
import { occasionsOf } from '../samples/attributes'
import type { Relations } from '../samples/dataset'
import { countOf, gatherBy } from '../samples/splits/partition'
import { inTimeOrder } from '../samples/splits/relatives'
import { rowsByKey } from '../scores/predictions'
import type { Labelled } from '../scores/units'
import { comeInRuns, doLengthsTell, doTargetsDrift, mainTimeline, piecesOf, type Sequences } from './neighbours'
import { arrangementsOf, kindsOf, type Piece, type ShuffleLevel, type Shuffling, type Stratum } from './shuffling'

/** With fewer, runs of labels in a file without times are taken for its sorting. */
const FEWEST_ARRANGEMENTS = 100

const SORTED_FILE =
  'The file is sorted by label and has no times, so its samples are taken for independent. If they are windows of ' +
  'longer recordings, p is too small: name the recordings.'

const REORDERED = 'Some labels last longer than others, so each kept its length, and their order was shuffled.'

interface Study extends Labelled {
  relations?: Relations
  kinds: Int32Array
}

interface Found {
  level: ShuffleLevel
  /** For each subject or session. */
  pieces: Piece[][]
  notes?: string[]
}

const hasOneLabel = (samples: readonly number[], kinds: Int32Array): boolean =>
  samples.every((sample) => kinds[sample] === kinds[samples[0]])

/** Sessions or recordings, if each has one label. */
function byOccasion(level: 'session' | 'recording', study: Study, sequences: Sequences): Found | undefined {
  const numbers = occasionsOf(level, study)
  if (!numbers) return undefined
  const pieces = sequences.map((samples) =>
    [...rowsByKey(samples.map((sample) => numbers[sample])).values()].map((places) => places.map((at) => samples[at])),
  )
  const all = pieces.flat()
  const areWhole = all.length < numbers.length && all.every((piece) => hasOneLabel(piece, study.kinds))
  return areWhole ? { level, pieces } : undefined
}

function byNeighbours({ kinds, targets, relations }: Study, sequences: Sequences, hasSubjects: boolean): Found {
  const hasTimes = mainTimeline(relations) !== undefined
  // Without subjects, reading has judged whether the file's order is that of time.
  const hasOrder = hasTimes || hasSubjects
  const hasRuns = hasOrder && comeInRuns(sequences, kinds)
  const pieces = piecesOf(sequences, kinds, relations, hasRuns)
  if (hasOrder && targets && doTargetsDrift(pieces, targets, kinds.length, hasTimes)) return { level: 'time', pieces }

  const levelOf = (own: Piece[][], joined: ShuffleLevel): ShuffleLevel =>
    own.flat().length < kinds.length ? joined : 'sample'
  const swapped = pieces.map((own): Stratum => ({ pieces: own, move: 'swap' }))
  if (hasTimes || (hasRuns && arrangementsOf(swapped, kinds) >= FEWEST_ARRANGEMENTS)) {
    return { level: levelOf(pieces, 'episode'), pieces }
  }
  const apart = piecesOf(sequences, kinds, relations, false)
  return { level: levelOf(apart, 'related'), pieces: apart, notes: hasRuns ? [SORTED_FILE] : [] }
}

/** Labels stay in their session if every session has several, and else in their subject. */
function strataOf(study: Study, all: number[]): { within: Shuffling['within']; sequences: Sequences } {
  const { groups, kinds } = study
  const subjects = groups ? gatherBy(all, groups) : [all]
  const numbers = occasionsOf('session', study)
  const sessions = numbers ? gatherBy(all, numbers) : []
  if (sessions.length > subjects.length && !sessions.some((samples) => hasOneLabel(samples, kinds))) {
    return { within: 'session', sequences: sessions }
  }
  return { within: subjects.length > 1 ? 'subject' : null, sequences: subjects }
}

/** Where the score counts each recording once, their lengths do not matter to it, and each must keep one label. */
export function shufflingOf(labelled: Labelled & { relations?: Relations }, scoresRecordings = false): Shuffling {
  const study = { ...labelled, kinds: kindsOf(labelled) }
  const { kinds, groups } = study
  const timeline = mainTimeline(study.relations)
  const all = timeline ? [...inTimeOrder(timeline)] : range(kinds.length)
  const { within, sequences } = strataOf(study, all)
  const steady = within === 'subject' ? sequences.filter((samples) => hasOneLabel(samples, kinds)) : []
  const amongSubjects: Stratum = { pieces: steady, move: 'swap' }
  if (steady.length === sequences.length) return { level: 'subject', within: null, strata: [amongSubjects], notes: [] }

  const found =
    byOccasion('session', study, sequences) ??
    byOccasion('recording', study, sequences) ??
    byNeighbours(study, sequences, groups !== null && countOf(all, groups) > 1)
  const { level, notes = [] } = found
  const varied = found.pieces.filter((_, stratum) => within !== 'subject' || !hasOneLabel(sequences[stratum], kinds))
  let move: Stratum['move'] = level === 'time' ? 'rotate' : 'swap'
  if (move === 'swap' && !scoresRecordings && doLengthsTell(varied, kinds)) {
    move = 'reorder'
    notes.push(REORDERED)
  }
  const strata = varied.map((pieces) => ({ pieces, move }))
  if (steady.length > 0) {
    strata.push(amongSubjects)
    const fate = steady.length > 1 ? 'Theirs were shuffled among them.' : 'It was left as it is.'
    notes.push(`${plural(steady.length, 'subject has', 'subjects have')} one label throughout. ${fate}`)
  }
  return { level, within, strata, notes }
}
