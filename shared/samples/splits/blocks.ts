// Divides recordings into blocks of time. Each class is divided by itself, so that every part has its share of it.
import { median, sum } from '../../arrays'
import type { Timeline } from '../dataset'
import { gatherBy, type Parts } from './partition'
import { inTimeOrder } from './relatives'

/** The samples of one label that follow each other. They share whatever drifted meanwhile, so they stay together. */
type Episode = number[]

/** For each class, in the order of time. */
export function episodesOf(samples: readonly number[], labels: Int32Array, timeline: Timeline): Episode[][] {
  const isWanted = new Uint8Array(labels.length)
  for (const sample of samples) isWanted[sample] = 1
  const { lines } = timeline
  const episodeOf = new Int32Array(labels.length)
  const ordered = inTimeOrder(timeline)
  ordered.forEach((sample, place) => {
    const before = ordered[place - 1]
    const goesOn =
      place > 0 && lines[sample] >= 0 && lines[sample] === lines[before] && labels[sample] === labels[before]
    episodeOf[sample] = goesOn ? episodeOf[before] : place
  })
  return gatherBy([...ordered.filter((sample) => isWanted[sample])], labels).map((own) => gatherBy(own, episodeOf))
}

/** A class with one episode has to be cut. */
const piecesOf = (episodes: readonly Episode[]): number => (episodes.length > 1 ? episodes.length : episodes[0].length)

/** How many parts there can be before episodes are cut, or classes go missing from them. */
export const mostBlocksOf = (classes: readonly Episode[][]): number => Math.floor(median(classes.map(piecesOf)))

export function inBlocks(
  samples: readonly number[],
  labels: Int32Array,
  timeline: Timeline,
  shares: readonly number[],
): Parts {
  const classes = episodesOf(samples, labels, timeline)
  const mustCut = classes.every((episodes) => piecesOf(episodes) < shares.length)
  const edges = shares.map((_, part) => sum(shares.slice(0, part + 1)))
  const parts: Parts = shares.map(() => [])
  for (const episodes of classes) {
    const pieces = mustCut || episodes.length === 1 ? episodes.flat().map((sample) => [sample]) : episodes
    const total = sum(pieces.map(({ length }) => length))
    let done = 0
    let part = -1
    pieces.forEach((piece, place) => {
      const due = edges.findIndex((edge) => done + piece.length / 2 < edge * total)
      // With pieces enough, no part is passed over.
      const least = parts.length - pieces.length + place
      part = pieces.length < parts.length ? due : Math.max(least, Math.min(part + 1, due))
      for (const sample of piece) parts[part].push(sample)
      done += piece.length
    })
  }
  return parts
}
