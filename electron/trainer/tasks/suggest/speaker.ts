// A trained model of conversations with its vocabulary, from a run's fold or an exported folder.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { FOLD_FILES } from '#shared/api/trainer'
import { networkJobOf } from '#shared/api/trainer'
import { InputError } from '#shared/errors'
import { USUAL_TEXT } from '#shared/experiment/text'
import { randomFor } from '#shared/random'
import { EXPORT_FILES, type Member, type SuggestJob } from '#shared/runs/export'
import {
  MARKS,
  STEPS,
  textOf,
  UNKNOWN,
  wordsOf,
  type Search,
  type Splitting,
  type Suggestions,
} from '#shared/samples/conversations'
import { tokensOf } from '../../../datasets/conversations/corpus'
import { readText } from '../../../files/text'
import type { Trace } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import { openTrained } from '../../engine/open'
import { loadFolder } from '../../export/formats'
import { loadTrained } from '../../export/trained'
import { updateRuleFor } from '../../nn/optimizers'
import { predictorOf } from '../../predictor'
import { traceTask } from '../traces'
import { beamSearch, bitsOf, sampleTurns, startAfter, type Stepper } from './search'
import { stepperOf } from './stepper'

const VOCABULARY_BYTES = 2 ** 27

function readVocabulary(path: string): string[] {
  const text = existsSync(path) ? readText(path, VOCABULARY_BYTES, 'a vocabulary') : ''
  try {
    return z.array(z.string()).min(MARKS.length).parse(JSON.parse(text))
  } catch (cause) {
    throw new InputError(`${path} is damaged or missing.`, { cause })
  }
}

export async function openMember(
  member: Member,
): Promise<{ vocabulary: string[]; trace: Trace; weights: Arrays; stepper: Stepper }> {
  const job = networkJobOf(member.job)
  const { folder, settings, facts } = job
  const vocabulary = readVocabulary(join(folder, FOLD_FILES.vocabulary))
  const trace = traceTask(settings, { ...facts, classes: vocabulary.length })
  const { weights } = loadTrained(member, trace)
  const learner = await openTrained(job, settings, trace, updateRuleFor(settings.train), weights)
  return { vocabulary, trace, weights, stepper: stepperOf(predictorOf(learner), trace) }
}

export async function openSteps(
  { folder, format, native }: Extract<SuggestJob['model'], { folder: string }>,
  width: number,
): Promise<Stepper & { runtime: string }> {
  const loaded = {
    encoder: await loadFolder(join(folder, 'encoder'), format, native),
    decoder: await loadFolder(join(folder, 'decoder'), format, native),
  }
  return {
    width,
    runtime: loaded.decoder.runtime,
    async step(name, tokens, states) {
      const { token, state, outputs } = STEPS[name]
      const rows = tokens.length
      const found = await loaded[name].run(
        {
          [token]: { values: tokens, shape: [rows] },
          [state]: { values: states, shape: [rows, states.length / rows] },
        },
        outputs,
      )
      return outputs.map((output) => found[output])
    },
  }
}

export class Speaker {
  private readonly tokens: Map<string, number>

  private constructor(
    private readonly stepper: Stepper,
    private readonly vocabulary: readonly string[],
    private readonly splitting: Splitting,
    private readonly maxWords: number,
  ) {
    this.tokens = tokensOf(vocabulary)
  }

  static async open({
    model,
    target: { input, settings, steps },
  }: Pick<SuggestJob, 'model' | 'target'>): Promise<Speaker> {
    if (!input.splitting) throw new InputError('This model is not of the task suggest, so it takes no text.')
    const { stepper, vocabulary } =
      'members' in model
        ? await openMember(model.members[0])
        : {
            stepper: await openSteps(model, steps?.encoder.inputs.at(1)?.shape[1] ?? 0),
            vocabulary: readVocabulary(join(model.folder, EXPORT_FILES.vocabulary)),
          }
    return new Speaker(stepper, vocabulary, input.splitting, settings.text?.maxWords ?? USUAL_TEXT.maxWords)
  }

  /** `key` tells this draw from those for other turns. */
  async suggest(
    turns: readonly string[],
    { method, count, seed, rankBy }: Search,
    candidates?: readonly string[],
    key = 0,
  ): Promise<Suggestions> {
    const { stepper, maxWords } = this
    const unknown = new Set<string>()
    const encode = (text: string): number[] =>
      this.wordsIn(text).map((word) => this.tokens.get(word) ?? (unknown.add(word), UNKNOWN))
    const start = await startAfter(
      stepper,
      turns.map((turn) => encode(turn).slice(0, maxWords)).filter(({ length }) => length > 0),
    )
    const given = candidates?.filter((text) => text.trim() !== '')
    const encoded = given?.map(encode)
    const found = encoded
      ? (await bitsOf(stepper, start, encoded)).map((bits, index) => ({ bits, tokens: encoded[index] }))
      : await (method === 'beam'
          ? beamSearch(stepper, start, count, maxWords)
          : sampleTurns(stepper, start, count, maxWords, randomFor(seed, 'suggest', key)))
    const suggestions = found.map(({ tokens, bits }, index) => ({
      text:
        given?.[index].trim() ??
        textOf(
          tokens.map((token) => this.vocabulary[token]),
          this.splitting,
        ),
      bits,
      bitsPerToken: bits / (tokens.length + 1),
    }))
    const cost = rankBy === 'mean' ? 'bitsPerToken' : 'bits'
    return { suggestions: suggestions.sort((a, b) => a[cost] - b[cost]), unknown: [...unknown] }
  }

  /** People type "Latte, please" at a model that learnt from "latte , please". */
  private wordsIn(text: string): string[] {
    return wordsOf(text, this.splitting).flatMap((word) => {
      const forms = [false, true].map((isLowered) => wordsOf(word, { words: 'punctuation', isLowered }))
      return (
        [[word], ...forms].find((parts) => parts.every((part) => this.tokens.has(part))) ??
        (forms[1].some((part) => this.tokens.has(part)) ? forms[1] : word)
      )
    })
  }
}

export const suggest = async (job: SuggestJob): Promise<Suggestions> =>
  (await Speaker.open(job)).suggest(job.turns, job.search, job.candidates)
