// A converted dataset of conversations: its distinct words, and every conversation as their numbers.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { MARKS, UNKNOWN } from '#shared/samples/conversations'
import type { Settings } from '#shared/experiment/schema'
import { USUAL_TEXT } from '#shared/experiment/text'
import { writeWhole } from '../../files/disk'
import { readNpy, writeNpy } from '../../files/npy'

/** Follows each turn in the file. */
export const TURN_MARK = -1

const pathsIn = (folder: string): string[] => ['words.json', 'tokens.npy', 'ends.npy'].map((name) => join(folder, name))

export function writeCorpus(folder: string, words: readonly string[], tokens: Int32Array, ends: Int32Array): void {
  const paths = pathsIn(folder)
  writeNpy(paths[1], tokens)
  writeNpy(paths[2], ends)
  writeWhole(paths[0], [JSON.stringify(words)])
}

export class Corpus {
  readonly words: string[]
  readonly samples: number
  private readonly tokens: Int32Array
  private readonly ends: Int32Array
  private readonly limits: typeof USUAL_TEXT

  constructor(folder: string, text: Settings['text']) {
    const paths = pathsIn(folder)
    this.words = JSON.parse(readFileSync(paths[0], 'utf8')) as string[]
    this.tokens = readNpy(paths[1], '<i4')
    this.ends = readNpy(paths[2], '<i4')
    this.samples = this.ends.length
    this.limits = { ...USUAL_TEXT, ...text }
  }

  /** Within the limits. */
  read(sample: number): { turns: Int32Array[]; isCut: boolean } {
    const all = this.tokens.subarray(sample && this.ends[sample - 1], this.ends[sample])
    const { maxWords, maxTokens } = this.limits
    const turns: Int32Array[] = []
    let isCut = false
    let tokens = 1
    for (let start = 0, end; start < all.length; start = end + 1) {
      end = all.indexOf(TURN_MARK, start)
      const turn = all.subarray(start, Math.min(end, start + maxWords))
      if ((tokens += turn.length + 1) > maxTokens && turns.length >= 2) return { turns, isCut: true }
      isCut ||= turn.length < end - start
      turns.push(turn)
    }
    return { turns, isCut }
  }

  /** Of these conversations alone, commonest first. */
  vocabularyOf(samples: readonly number[]): string[] {
    const counts = new Int32Array(this.words.length)
    const { words, limits } = this
    for (const sample of samples) for (const turn of this.read(sample).turns) for (const word of turn) counts[word]++
    const known = [...counts.keys()].filter(
      (word) => counts[word] >= limits.minCount && !MARKS.some((mark) => mark === words[word]),
    )
    known.sort((a, b) => counts[b] - counts[a] || (words[a] < words[b] ? -1 : 1))
    return [...MARKS, ...known.slice(0, limits.vocabulary).map((word) => words[word])]
  }

  /** Returns a way to read conversations as tokens of a vocabulary. */
  through(vocabulary: readonly string[]): (sample: number) => number[][] {
    const tokenOf = tokensOf(vocabulary)
    const tokens = Int32Array.from(this.words, (word) => tokenOf.get(word) ?? UNKNOWN)
    return (sample) => this.read(sample).turns.map((turn) => Array.from(turn, (word) => tokens[word]))
  }
}

/** A word that is spelt like a mark is only an unknown word. */
export const tokensOf = (vocabulary: readonly string[]): Map<string, number> =>
  new Map(vocabulary.map((word, token) => [word, token] as const).slice(MARKS.length))
