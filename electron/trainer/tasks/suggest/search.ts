// Suggests or scores the next turn, with a model that takes one token at a time.
import { range } from '#shared/arrays'
import { END, END_OF_TURN, UNKNOWN, type StepName } from '#shared/samples/conversations'
import type { Random } from '#shared/random'

export interface Stepper {
  /** Of the encoder's state. */
  width: number
  /** Takes a token and a state for each row, and gives that step's two outputs. */
  step(name: StepName, tokens: Float32Array, states: Float32Array): Promise<Float32Array[]>
}

/** A turn without its end, and the bits of both. */
export interface Hypothesis {
  tokens: number[]
  bits: number
}

type Live = Hypothesis & { state: Float32Array }

/** The decoder's first state after these turns. */
export async function startAfter(model: Stepper, turns: readonly (readonly number[])[]): Promise<Float32Array> {
  let [state, start]: Float32Array[] = [new Float32Array(model.width)]
  for (const token of [[], ...turns].flatMap((turn) => [...turn, END_OF_TURN])) {
    ;[state, start] = await model.step('encoder', Float32Array.of(token), state)
  }
  return start
}

/** Each one's next state, and the natural logarithms of its next token's probabilities. */
async function advance(model: Stepper, all: readonly Live[]): Promise<{ state: Float32Array; logs: Float32Array }[]> {
  const states = new Float32Array(all.length * all[0].state.length)
  all.forEach(({ state }, row) => states.set(state, row * state.length))
  const outputs = await model.step(
    'decoder',
    Float32Array.from(all, ({ tokens }) => tokens.at(-1) ?? END_OF_TURN),
    states,
  )
  return all.map((_, row) => {
    const [state, logs] = outputs.map((own) =>
      own.subarray((row * own.length) / all.length, ((row + 1) * own.length) / all.length),
    )
    return { state, logs }
  })
}

/** A suggestion has from one to `most` words, and none of them is unknown. */
const isAllowed = (token: number, words: number, most: number): boolean =>
  token === END_OF_TURN ? words > 0 : token !== UNKNOWN && token !== END && words < most

type Choice = [row: number, token: number]

/** Goes on until every hypothesis has ended. Those that end are not offered to `choose` again. */
async function unfold(
  model: Stepper,
  first: Live[],
  choose: (live: readonly Live[], logs: readonly Float32Array[], ended: number) => Choice[],
): Promise<Hypothesis[]> {
  const ended: Hypothesis[] = []
  for (let live = first; live.length > 0;) {
    const before = live
    const next = await advance(model, live)
    live = choose(
      before,
      next.map(({ logs }) => logs),
      ended.length,
    ).flatMap(([row, token]) => {
      const { tokens } = before[row]
      const bits = before[row].bits - Math.LOG2E * next[row].logs[token]
      if (token !== END_OF_TURN) return { tokens: [...tokens, token], bits, state: next[row].state }
      ended.push({ tokens, bits })
      return []
    })
  }
  return ended
}

const fresh = (state: Float32Array, count: number): Live[] => range(count).map(() => ({ tokens: [], bits: 0, state }))

/** Keeps the cheapest extensions of all hypotheses, and one fewer for each that has ended. A width of 1 is greedy. */
export const beamSearch = (model: Stepper, start: Float32Array, width: number, most: number): Promise<Hypothesis[]> =>
  unfold(model, fresh(start, 1), (live, logs, ended) => {
    let best: { choice: Choice; bits: number }[] = []
    let cutoff = Infinity
    const prune = (): typeof best => best.sort((a, b) => a.bits - b.bits).slice(0, width - ended)
    live.forEach(({ tokens, bits: before }, row) =>
      logs[row].forEach((log, token) => {
        const bits = before - Math.LOG2E * log
        if (
          !(bits < cutoff && isAllowed(token, tokens.length, most)) ||
          best.push({ choice: [row, token], bits }) < 2 * width
        ) {
          return
        }
        best = prune()
        cutoff = best[best.length - 1].bits
      }),
    )
    return prune().map(({ choice }) => choice)
  })

/** The bits are the model's own, not raised for the tokens that could not be drawn. */
export const sampleTurns = (
  model: Stepper,
  start: Float32Array,
  count: number,
  most: number,
  random: Random,
): Promise<Hypothesis[]> =>
  unfold(model, fresh(start, count), (live, logs) =>
    live.map(({ tokens }, row) => {
      const shares = Float64Array.from(logs[row], (log, token) =>
        isAllowed(token, tokens.length, most) ? Math.exp(log) : 0,
      )
      let left = random.uniform() * shares.reduce((a, b) => a + b)
      const token = shares.findIndex((share) => (left -= share) < 0)
      return [row, token < 0 ? END_OF_TURN : token]
    }),
  )

export async function bitsOf(
  model: Stepper,
  start: Float32Array,
  candidates: readonly (readonly number[])[],
): Promise<number[]> {
  const all = fresh(start, candidates.length)
  for (
    let live = range(all.length), step = 0;
    live.length > 0;
    live = live.filter((index) => candidates[index].length > step), step++
  ) {
    const next = await advance(
      model,
      live.map((index) => all[index]),
    )
    live.forEach((index, row) => {
      const token = candidates[index].at(step) ?? END_OF_TURN
      all[index] = {
        tokens: [token],
        bits: all[index].bits - Math.LOG2E * next[row].logs[token],
        state: next[row].state,
      }
    })
  }
  return all.map(({ bits }) => bits)
}
