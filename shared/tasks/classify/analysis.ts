// Merging classes, and how well probabilities are calibrated.
import { range, sum } from '../../arrays'
import { InputError } from '../../errors'
import { listSome, quote } from '../../format'
import type { Calibration } from '../../scores/analysis'
import type { Answers } from '../spec'
import { tabulate } from './table'

export const MOST_CLASSES_DRAWN = 60

const CALIBRATION_BINS = 10

/** For each new class, the classes that it takes in. Those not named stay as they are. */
export type Merge = Record<string, string[]>

/** The classes after a merge, and what each old class has become. */
export function mergeClasses(classes: readonly string[], merge: Merge): { names: string[]; codes: number[] } {
  const becomes = new Map<string, string>()
  for (const [name, members] of Object.entries(merge)) {
    for (const member of members) {
      if (!classes.includes(member)) {
        throw new InputError(`There is no class ${quote(member)}. The run has ${listSome(classes, 12)}.`)
      }
      if ((becomes.get(member) ?? name) !== name) {
        throw new InputError(`Class ${quote(member)} is merged into two classes.`)
      }
      becomes.set(member, name)
    }
  }
  const renamed = classes.map((name) => becomes.get(name) ?? name)
  const names = [...new Set(renamed)]
  if (names.length < 2) throw new InputError('That merges every class into one, which leaves nothing to score.')
  return { names, codes: renamed.map((name) => names.indexOf(name)) }
}

/** A merge renames the truth and the prediction alike, and adds up the probabilities. */
export function mergeAnswers(answers: Answers, { names, codes }: ReturnType<typeof mergeClasses>): Answers {
  if (names.length === codes.length) return { ...answers, names }
  const { count, labels, outputs, cut } = answers
  const isCutAlone = cut && codes.filter((code) => code === codes[cut.label]).length === 1
  const probabilities = new Float32Array(outputs.length > 0 ? count * names.length : 0)
  outputs.forEach(
    (value, at) => (probabilities[Math.floor(at / codes.length) * names.length + codes[at % codes.length]] += value),
  )
  return {
    count,
    names,
    labels: labels.map((label) => codes[label]),
    outputs: probabilities,
    predicted: Int32Array.from(tabulate(answers).columns.predicted, (label) => codes[label]),
    ...(isCutAlone && { cut: { ...cut, label: codes[cut.label] } }),
  }
}

export class Calibrator {
  private readonly sums = range(CALIBRATION_BINS).map(() => ({ confidence: 0, right: 0, count: 0 }))

  /** `confidence` is the probability given to the predicted class. A bin holds its upper edge. */
  add(confidence: number, isRight: boolean): void {
    // In float32, 0.8 is a hair over 0.8.
    const bin =
      this.sums[Math.min(CALIBRATION_BINS - 1, Math.max(0, Math.ceil(confidence * CALIBRATION_BINS - 1e-6) - 1))]
    bin.confidence += confidence
    bin.right += Number(isRight)
    bin.count++
  }

  finish(): Calibration {
    const used = this.sums.filter(({ count }) => count > 0)
    return {
      bins: used.map(({ confidence, right, count }) => ({
        confidence: confidence / count,
        accuracy: right / count,
        count,
      })),
      error:
        sum(used.map(({ confidence, right }) => Math.abs(confidence - right))) / sum(used.map(({ count }) => count)),
    }
  }
}
