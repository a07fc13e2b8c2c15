// Conversations, and what a run of the task suggest makes of them.
import { z } from 'zod'
import { whole } from '../experiment/fields'
import { LIMITS } from '../limits'

export const WORD_RULES = {
  spaces: 'At spaces only, for text that is already split.',
  punctuation: 'At spaces and around punctuation. In scripts without spaces, each character is a word.',
  characters: 'Each character is a word.',
} as const

export interface Splitting {
  words: keyof typeof WORD_RULES
  isLowered: boolean
}

/** What a dataset of conversations has. Its `length` is their mean number of tokens. */
export interface ConversationFacts extends Splitting {
  turns: number
  tokens: number
  distinctWords: number
}

/** Every vocabulary starts with these. */
export const MARKS = ['<unk>', '</q>', '</s>'] as const
export const UNKNOWN = 0
export const END_OF_TURN = 1
export const END = 2

/** A turn is ranked among this many others, in up to this many conversations of a part. */
export const RANKED = { others: 19, conversations: 1000 }

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}\p{scx=Myanmar}\p{scx=Tibetan}`
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}_]|[\p{M}\u200c])`
const PATTERNS = {
  spaces: /\S+/gu,
  punctuation: new RegExp(String.raw`${LETTER}+(?:(?:['’]|(?<=\d)[.,:](?=\d))${LETTER}+)*|\S\p{M}*`, 'gu'),
  characters: /\S\p{M}*|\s(?=\S)/gu,
}
const SPACE = '▁'

export function wordsOf(text: string, { words, isLowered }: Splitting): string[] {
  const plain = text.normalize('NFC').trim()
  return ((isLowered ? plain.toLowerCase() : plain).match(PATTERNS[words]) ?? []).map((word) => word.trim() || SPACE)
}

const BETWEEN_UNSPACED = new RegExp(String.raw`(?<=[${UNSPACED}]) (?=[${UNSPACED}])`, 'gu')

export function textOf(all: readonly string[], { words }: Splitting): string {
  if (words === 'characters') return all.join('').replaceAll(SPACE, ' ')
  return words === 'spaces' ? all.join(' ') : all.join(' ').replace(BETWEEN_UNSPACED, '')
}

export const turnsSchema = z.array(z.string().max(LIMITS.typedTurnLength)).max(1000)

export const searchSchema = z.strictObject({
  method: z.enum(['beam', 'sample']).default('beam'),
  /** The beam's width, or the number of draws. */
  count: whole(1, 200).default(5),
  seed: whole(0, 2 ** 32 - 1).default(0),
  /** By bits a token or, which favours short turns, by all their bits. */
  rankBy: z.enum(['mean', 'total']).default('mean'),
})
export type Search = z.output<typeof searchSchema>

/** The bits are those of its words and of the turn's end. */
export interface Suggestion {
  text: string
  bits: number
  bitsPerToken: number
}

export interface Suggestions {
  suggestions: Suggestion[]
  /** Words of the turns or the candidates that the model does not know. */
  unknown: string[]
}

/** Draws of the next turn as training goes. */
export interface TextPreview {
  step: number
  samples: { turns: string[]; drawn: string; truth: string }[]
}

/** In a fold's folder. A pack leaves it out, since it quotes the data. */
export const TEXT_PREVIEWS = 'samples.json'

/** The two graphs that generate, each with its token, its state and its outputs. */
export const STEPS = {
  encoder: { token: 'encoderToken', state: 'encoderState', outputs: ['nextEncoderState', 'decoderStart'] },
  decoder: { token: 'decoderToken', state: 'decoderState', outputs: ['nextDecoderState', 'logProbabilities'] },
} as const
export type StepName = keyof typeof STEPS
