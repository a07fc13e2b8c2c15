// Batches without padding. Sequences are sorted by length and laid out step by step, so that step t has a row for each
// sequence that is longer than t. One graph then serves every batch.
import { range } from '#shared/arrays'
import { END, END_OF_TURN } from '#shared/samples/conversations'

/** The most steps that each recurrence is traced for. */
export interface Reach {
  words: number
  turns: number
  tokens: number
}

/** Its turns as tokens. Only the turns from `from` up to `to` are scored; the end of the conversation counts as one more. */
export interface Scored {
  turns: readonly (readonly number[])[]
  from?: number
  to?: number
}

class Packing {
  readonly counts: Float32Array
  private readonly ranks: number[] = []
  private readonly firsts = [0]

  constructor(
    private readonly lengths: readonly number[],
    steps: number,
  ) {
    this.counts = new Float32Array(steps)
    range(lengths.length)
      .sort((a, b) => lengths[b] - lengths[a])
      .forEach((sequence, rank) => (this.ranks[sequence] = rank))
    for (const length of lengths) for (let step = 0; step < length; step++) this.counts[step]++
    for (const count of this.counts) this.firsts.push(this.firsts[this.firsts.length - 1] + count)
  }

  rowOf(sequence: number, step: number): number {
    return this.firsts[step] + this.ranks[sequence]
  }

  /** A value for each row, or for those of the first steps. */
  layOut(valueAt: (sequence: number, step: number) => number, steps = this.counts.length): Float32Array {
    const values = new Float32Array(this.firsts[steps])
    this.lengths.forEach((length, sequence) => {
      for (let step = 0; step < Math.min(steps, length); step++) {
        values[this.rowOf(sequence, step)] = valueAt(sequence, step)
      }
    })
    return values
  }
}

export interface TextBatch {
  inputs: Record<string, Float32Array>
  /** For each scored token, its conversation's place in the batch. */
  owners: Float32Array
}

export function reachOf(conversations: Iterable<readonly { length: number }[]>): Reach {
  const reach = { words: 1, turns: 1, tokens: 1 }
  for (const turns of conversations) {
    reach.turns = Math.max(reach.turns, turns.length + 1)
    reach.words = turns.reduce((most, { length }) => Math.max(most, length + 1), reach.words)
    reach.tokens = Math.max(
      reach.tokens,
      turns.reduce((all, { length }) => all + length + 1, 1),
    )
  }
  return reach
}

/** What is to be predicted after each number of turns. */
const answerOf = ({ turns }: Scored, turn: number): number[] =>
  turn < turns.length ? [...turns[turn], END_OF_TURN] : [END]
const scoredTurns = ({ turns, from = 0, to = turns.length + 1 }: Scored): number[] => range(to).slice(from)

export function packForHred(conversations: readonly Scored[], reach: Reach): TextBatch {
  // A conversation starts with an empty turn, and the last scored turn is read by nobody.
  const heard = conversations.map((own) => [[], ...own.turns].slice(0, own.to).map((turn) => [...turn, END_OF_TURN]))
  const turns = heard.flat()
  let count = 0
  const firstTurns = heard.map(({ length }) => (count += length) - length)
  const answers = conversations.flatMap((own, owner) =>
    scoredTurns(own).map((turn) => ({ owner, turn, tokens: answerOf(own, turn) })),
  )
  const encoder = new Packing(
    turns.map(({ length }) => length),
    reach.words,
  )
  const context = new Packing(
    heard.map(({ length }) => length),
    reach.turns,
  )
  const decoder = new Packing(
    answers.map(({ tokens }) => tokens.length),
    reach.words,
  )
  const contextOf = (answer: number): number => context.rowOf(answers[answer].owner, answers[answer].turn)
  return {
    inputs: {
      ...{ turnCounts: encoder.counts, contextCounts: context.counts, counts: decoder.counts },
      turnTokens: encoder.layOut((turn, step) => turns[turn][step]),
      turnEnds: context.layOut((owner, turn) => encoder.rowOf(firstTurns[owner] + turn, heard[owner][turn].length - 1)),
      firstContexts: decoder.layOut(contextOf, 1),
      contexts: decoder.layOut(contextOf),
      tokens: decoder.layOut((answer, step) => (step === 0 ? END_OF_TURN : answers[answer].tokens[step - 1])),
      target: decoder.layOut((answer, step) => answers[answer].tokens[step]),
    },
    owners: decoder.layOut((answer) => answers[answer].owner),
  }
}

export function packFlat(conversations: readonly Scored[], reach: Reach): TextBatch {
  const all = conversations.map((own) =>
    scoredTurns({ ...own, from: 0 }).flatMap((turn) => answerOf(own, turn).map((token) => ({ token, turn }))),
  )
  const packing = new Packing(
    all.map(({ length }) => length),
    reach.tokens,
  )
  const scored = all.flatMap((tokens, owner) =>
    tokens.flatMap(({ token, turn }, step) =>
      turn >= (conversations[owner].from ?? 0) ? { owner, token, row: packing.rowOf(owner, step) } : [],
    ),
  )
  return {
    inputs: {
      counts: packing.counts,
      tokens: packing.layOut((owner, step) => (step === 0 ? END_OF_TURN : all[owner][step - 1].token)),
      scored: Float32Array.from(scored, ({ row }) => row),
      target: Float32Array.from(scored, ({ token }) => token),
    },
    owners: Float32Array.from(scored, ({ owner }) => owner),
  }
}
