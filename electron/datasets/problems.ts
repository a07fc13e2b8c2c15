// Faults of a dataset as such, whatever the split.
import { formatCount, listSome, plural, quote, quoterFor } from '#shared/format'
import type { DatasetContents, DatasetInfo, SampleIndex, Warning } from '#shared/samples/dataset'

const IMBALANCE = 5

export function* duplicates({ hashes, labels }: SampleIndex): Generator<Warning> {
  const firstWith = new Map<number, number>()
  const copies: string[] = []
  let contradictions = 0
  hashes.forEach((hash, sample) => {
    const original = firstWith.get(hash) ?? sample
    firstWith.set(hash, original)
    if (original !== sample) copies.push(`${sample} = ${original}`)
    if (labels[original] !== labels[sample]) contradictions++
  })
  if (copies.length === 0) return
  const contradicting = contradictions > 0 ? `, ${formatCount(contradictions)} of them under another label` : ''
  yield {
    code: 'duplicates',
    message: `${plural(copies.length, 'sample is a copy', 'samples are copies')} of an earlier one${contradicting}: ${listSome(copies)}.`,
  }
}

export function* findProblems(
  { classes, labelKind, groups, channels, length, image }: DatasetContents & Pick<DatasetInfo, 'labelKind'>,
  index: SampleIndex,
  flat: readonly number[],
  merged: readonly [string, string][],
): Generator<Warning> {
  yield* duplicates(index)
  if (merged.length > 0) {
    const pairs = listSome(
      merged.map((pair) => pair.map(quoterFor(pair)).join(' and ')),
      3,
    )
    yield {
      code: 'merged-names',
      message: `These labels or groups are the same number, and so count as one: ${pairs}. If they are not, put a letter in front.`,
    }
  }
  const unknown = [...classes, ...groups].find(({ name }) => /^(na|n\/a|null)$/i.test(name))
  if (unknown) {
    yield {
      code: 'missing-names',
      message: `${quote(unknown.name)} is taken as a real label or group of ${plural(unknown.count, 'sample')}. If it means "missing", remove them.`,
    }
  }
  if (flat.length > 0) {
    yield {
      code: 'flat-samples',
      message: `${plural(flat.length, 'sample is', 'samples are')} constant in every channel: ${listSome(flat.map(String))}.`,
    }
  }
  const bySize = classes.toSorted((a, b) => a.count - b.count)
  const rarest = bySize[0]
  const commonest = bySize[bySize.length - 1]
  if (labelKind === 'classes' && commonest.count >= IMBALANCE * rarest.count) {
    const sizes = `${quote(commonest.name)} has ${plural(commonest.count, 'sample')} and ${quote(rarest.name)} has ${formatCount(rarest.count)}`
    yield {
      code: 'imbalanced',
      message: `The classes are unbalanced: ${sizes}. Read balanced accuracy or F1, and consider class weights.`,
    }
  }
  if (image && image[1] <= 4 && channels > 4) {
    const message = `These images have ${formatCount(channels)} channels and are ${image[1]} wide. They are read as [samples, channels, height, width]; are the channels last?`
    yield { code: 'axes-swapped', message }
  }
  if (channels > 2 * length && channels > 32) {
    const message = `There are ${formatCount(channels)} channels of only ${plural(length, 'point')}. Signals are read as [samples, channels, time]; are the last two axes swapped?`
    yield { code: 'axes-swapped', message }
  }
}
