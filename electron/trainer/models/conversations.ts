// The hierarchical recurrent encoder-decoder (Sordoni and others, 2015), and a flat one to compare it with.
import { END_OF_TURN, STEPS } from '#shared/samples/conversations'
import type { NetworkSettings } from '#shared/experiment/schema'
import type { Reach } from '../../datasets/conversations/packing'
import { constant, logSoftmax, multiply, plus, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, dense, dropout, input, named, relu, slice, tanh, variable } from '../engine/ops'
import { recurrence, rowsOf } from '../engine/sequence-ops'
import { uniformByFanIn } from '../nn/layers'
import { blend, cellOf, stepOf } from '../nn/recurrent'

type Options = NetworkSettings['model']

/** `logits` is for the packed rows of training. The others are the outputs of `STEPS`. */
export type TextModel = (options: Options, words: number, reach: Reach) => Record<string, Node> & { logits: Node }

const EMBEDDING_SD = 0.5

const rows = (name: string): Node => input(name, [])

/** A dense layer that can be applied more than once. */
function shared(name: string, inputs: number, units: number): (x: Node) => Node {
  const kernel = variable(`${name}.kernel`, [inputs, units], uniformByFanIn(inputs))
  const bias = variable(`${name}.bias`, [units], () => 0)
  return (x) => dense(x, kernel, bias)
}

function embeddingFor({ embedding = 1 }: Options, words: number): (tokens: Node) => Node {
  const table = variable('embedding.kernel', [words, embedding], (random) => EMBEDDING_SD * random.normal())
  return (tokens) => rowsOf(table, tokens)
}

/** From a state and what its cell was given, which is `given` wide, to the next word's logits. */
function outputFor(
  { embedding = 1, units = 1, output, dropout: rate }: Options,
  given: number,
  words: number,
): (state: Node, x: Node, isTrained?: boolean) => Node {
  const hidden = shared(
    'output',
    output === 'shallow' ? units : units + given,
    output === 'maxout' ? 2 * embedding : embedding,
  )
  const head = shared('head', embedding, words)
  return (state, x, isTrained) => {
    const all = hidden(output === 'shallow' ? state : concat([state, x]))
    const half = (which: number): Node => slice(all, 1, which * embedding, embedding)
    const features = output === 'maxout' ? plus(half(1), relu(subtract(half(0), half(1)))) : all
    if (!isTrained) return head(features)
    named('output', all)
    return named('head', head(dropout('head', features, rate)))
  }
}

export const hred: TextModel = (options, words, reach) => {
  const { embedding = 1, units = 1, contextUnits = 1, cell = 'gated', contextCell = 'gated' } = options
  const extra = options.context === 'all' ? contextUnits : 0
  const embed = embeddingFor(options, words)
  const output = outputFor(options, embedding + extra, words)
  const begin = shared('start', contextUnits, units)
  const ofTurn = cellOf('turn', embedding, units, cell)
  const ofContext = cellOf('context', units, contextUnits, contextCell)
  const ofAnswer = cellOf('decoder', embedding + extra, units, cell)
  const ends = constant([words, 1], new Float32Array(words).fill(1, END_OF_TURN, END_OF_TURN + 1))
  /** The decoder hears nothing of the mark that starts it. */
  function heard(tokens: Node, context: () => Node): Node {
    const word = multiply(embed(tokens), subtract(1, rowsOf(ends, tokens)))
    return extra > 0 ? concat([word, context()]) : word
  }

  const turns = named(
    'turn',
    recurrence(named('embedding', embed(rows('turnTokens'))), ofTurn, rows('turnCounts'), reach.words),
  )
  const contexts = named(
    'context',
    recurrence(rowsOf(turns, rows('turnEnds')), ofContext, rows('contextCounts'), reach.turns),
  )
  const x = heard(rows('tokens'), () => rowsOf(contexts, rows('contexts')))
  const start = tanh(named('start', begin(rowsOf(contexts, rows('firstContexts')))))
  const logits = output(named('decoder', recurrence(x, ofAnswer, rows('counts'), reach.words, start)), x, true)

  const token = rows(STEPS.encoder.token)
  const state = input(STEPS.encoder.state, [units + contextUnits])
  const turn = stepOf(ofTurn, embed(token), slice(state, 1, 0, units))
  const before = slice(state, 1, units, contextUnits)
  const isEnd = rowsOf(ends, token)
  const context = blend(before, stepOf(ofContext, turn, before), isEnd)

  const own = input(STEPS.decoder.state, [units + extra])
  const kept = extra > 0 ? [slice(own, 1, units, extra)] : []
  const given = heard(rows(STEPS.decoder.token), () => kept[0])
  const next = stepOf(ofAnswer, given, slice(own, 1, 0, units))
  return {
    logits,
    nextEncoderState: concat([multiply(turn, subtract(1, isEnd)), context]),
    decoderStart: concat([tanh(begin(context)), ...(extra > 0 ? [context] : [])]),
    nextDecoderState: concat([next, ...kept]),
    logProbabilities: logSoftmax(output(next, given)),
  }
}

export const flatGru: TextModel = (options, words, reach) => {
  const { embedding = 1, units = 1, cell: kind = 'gated' } = options
  const embed = embeddingFor(options, words)
  const output = outputFor(options, embedding, words)
  const cell = cellOf('decoder', embedding, units, kind)
  const x = named('embedding', embed(rows('tokens')))
  const scored = rows('scored')
  const states = named('decoder', recurrence(x, cell, rows('counts'), reach.tokens))
  const state = input(STEPS.encoder.state, [units])
  const given = embed(rows(STEPS.decoder.token))
  const next = stepOf(cell, given, input(STEPS.decoder.state, [units]))
  return {
    logits: output(rowsOf(states, scored), rowsOf(x, scored), true),
    nextEncoderState: stepOf(cell, embed(rows(STEPS.encoder.token)), state),
    // The decoder reads the last turn's end itself.
    decoderStart: multiply(state, 1),
    nextDecoderState: next,
    logProbabilities: logSoftmax(output(next, given)),
  }
}
