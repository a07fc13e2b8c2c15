// Classes in the names of files that lie side by side, as 7 is in 7_anna_0.wav.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'

const SLOT = '{label}'
const FOR_RECORDINGS = 'If they are recordings with annotations, set data.window.'
const SEPARATORS = /([-_. ]+)/

export const isLabelPattern = (label: unknown): label is string => typeof label === 'string' && label.includes(SLOT)

/** A pattern goes word by word. A star is any word, and one at either end any number of them. */
export function labelsInNames(pattern: string, stems: readonly string[], mayLack: boolean): (string | undefined)[] {
  const wordsOf = (text: string): string[] => text.split(SEPARATORS).filter((_, place) => place % 2 === 0)
  const wanted = wordsOf(pattern)
  const slot = wanted.indexOf(SLOT)
  if (slot < 0 || wanted.lastIndexOf(SLOT) !== slot) {
    throw new InputError(
      `data.label is ${quote(pattern)}. It needs ${SLOT} once, as a word of its own, as in ${SLOT}_*.`,
    )
  }
  const isFromEnd = slot > 0 && slot === wanted.length - 1
  return stems.map((stem) => {
    const all = wordsOf(stem)
    const words = isFromEnd ? all.slice(-wanted.length) : all
    const fits = wanted.every((word, place) => word === '*' || place === slot || word === words.at(place))
    const label = fits ? words.at(slot) : undefined
    if (label || mayLack) return label
    throw new InputError(`${stem}: this name does not fit data.label, which is ${quote(pattern)}.`)
  })
}

/** A class, a speaker and a take all look alike in a name, so the user says which is which. */
export function refuseUnlabelledNames(folder: string, stems: readonly string[]): never {
  const parts = stems.map((stem) => stem.split(SEPARATORS))
  const shortest = parts.reduce((least, own) => (own.length < least.length ? own : least))
  const words = (shortest.length + 1) / 2
  const options = range(words).flatMap((word) => {
    const before = range(word).map((place) => `*${shortest[2 * place + 1]}`)
    const value = `${before.join('')}${SLOT}${word + 1 < words ? `${shortest[2 * word + 1]}*` : ''}`
    const labels = [...new Set(labelsInNames(value, stems, true))].filter((label) => label !== undefined)
    const repeats = labels.length > 1 && labels.length <= Math.min(LIMITS.classes, stems.length / 2)
    return repeats ? { value, detail: `${labels.length} classes: ${listSome(labels, 3)}` } : []
  })
  const advice = 'Put them in a folder for each class, or list them in a manifest.csv with the columns file and label'
  if (options.length === 0) {
    throw new InputError(`${folder}: nothing gives these files' labels. ${advice}. ${FOR_RECORDINGS}`)
  }
  const listed = options.map(({ value, detail }) => `${value} (${detail})`).join('; ')
  throw new InputError(
    `${folder}: these files are in no class folders. If their names have the class, set data.label to one of: ${listed}. Otherwise ${advice.toLowerCase()}. ${FOR_RECORDINGS}`,
    { choice: { key: 'data.label', options } },
  )
}
