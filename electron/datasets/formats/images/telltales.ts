// Finds what tells the classes apart before anyone looks at a picture, as when each class came from another camera.
import { groupBy, mean, median, sum } from '#shared/arrays'
import { listSome, quote } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import { isColour } from '../../pictures/picture'
import { areaOf, type Seen } from './form'

/** The share of a trait's variance in rank that the classes must account for. */
const LEAST_SHARE = 0.2
/** Of Kruskal and Wallis's statistic, in standard deviations above chance. It is skewed, so this is about 1 in 1,000 for two classes. */
const LEAST_EVIDENCE = 7

interface Trait {
  name: string
  valueOf: (picture: Seen) => number
  /** Of the pictures of one class. */
  describe: (pictures: Seen[]) => string
}

const usualSize = (pictures: Seen[]): string =>
  `about ${[median(pictures.map(({ height }) => height)), median(pictures.map(({ width }) => width))].map(Math.round).join(' x ')}`

const having = (name: string, words: string, has: (picture: Seen) => boolean): Trait => ({
  name,
  valueOf: (picture) => Number(has(picture)),
  describe: (pictures) => `${Math.round((100 * pictures.filter(has).length) / pictures.length)}% ${words}`,
})

const TRAITS: Trait[] = [
  { name: 'size', valueOf: areaOf, describe: usualSize },
  { name: 'shape', valueOf: ({ height, width }) => width / height, describe: usualSize },
  having('colour', 'in colour', isColour),
  having('depth', 'of over 8 bits', ({ white }) => white === null || white > 255),
  having('compression', 'JPEG', ({ kind }) => kind === 'JPEG'),
]

/** Equal values share the mean of their places. */
function ranksOf(values: readonly number[]): Map<number, number> {
  const sorted = Float64Array.from(values).sort()
  const ranks = new Map<number, number>()
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (sorted[end] === sorted[start]) end++
    ranks.set(sorted[start], (start + end - 1) / 2)
  }
  return ranks
}

function goesWithClass(classes: readonly Seen[][], { valueOf }: Trait): boolean {
  const values = classes.map((pictures) => pictures.map(valueOf))
  const ranks = ranksOf(values.flat())
  const count = sum(classes.map(({ length }) => length))
  const centred = values.map((own) => own.map((value) => (ranks.get(value) ?? 0) - (count - 1) / 2))
  const between = sum(centred.map((own) => own.length * mean(own) ** 2))
  const statistic = ((count - 1) * between) / sum(centred.flat().map((rank) => rank ** 2))
  const freedom = classes.length - 1
  const excess = statistic - freedom
  return excess > LEAST_EVIDENCE * Math.sqrt(2 * freedom) && excess > LEAST_SHARE * (count - 1 - freedom)
}

export function findTelltales(pictures: readonly Seen[]): Warning[] {
  const classes = [...groupBy(pictures, ({ label }) => label ?? '')]
  const members = classes.map(([, own]) => own)
  const found = classes.length > 1 ? TRAITS.filter((trait) => goesWithClass(members, trait)) : []
  // The size's message shows the shape too.
  const told = found.filter(({ name }) => name !== 'shape' || found[0].name !== 'size')
  return told.map(({ name, valueOf, describe }) => {
    const rising = classes
      .map(([label, own]) => ({ text: `${quote(label)} ${describe(own)}`, value: mean(own.map(valueOf)) }))
      .sort((a, b) => a.value - b.value)
    const ends = [rising[0].text, rising[rising.length - 1].text]
    return {
      code: `picture-${name}-by-class`,
      message: `The pictures differ in ${name} by class: ${listSome(ends)}. That leaves traces which a model can learn in place of what they show, so the score may not hold for pictures from one source.`,
    }
  })
}
