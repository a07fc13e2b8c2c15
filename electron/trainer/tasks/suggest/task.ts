// Learns to predict every token of a conversation from those before it.
import { join } from 'node:path'
import { FOLD_FILES, type NetworkJob } from '#shared/api/trainer'
import { range, spreadOver, sum } from '#shared/arrays'
import { USUAL_TEXT } from '#shared/experiment/text'
import { randomFor, type RandomKey } from '#shared/random'
import type { TrainingFigure } from '#shared/runs/curves'
import { RANKED, TEXT_PREVIEWS, textOf, type Splitting, type TextPreview } from '#shared/samples/conversations'
import { samplesIn } from '#shared/samples/splits/roles'
import type { Scores } from '#shared/scores/scores'
import { scoresOf } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import { COSTS_WIDTH } from '#shared/tasks/suggest/spec'
import { Corpus } from '../../../datasets/conversations/corpus'
import { reachOf, type Reach, type Scored, type TextBatch } from '../../../datasets/conversations/packing'
import type { Maker, Order } from '../../../datasets/signals/feeder'
import { writeWhole } from '../../../files/disk'
import { writeNpy } from '../../../files/npy'
import type { Trace } from '../../engine/ir'
import type { Arrays, Batch } from '../../engine/learner'
import { DIVERGENCE_ADVICE } from '../../fitters/gradient/hooks/stopping'
import type { OwnCode } from '../../own/own-code'
import type { Predictor } from '../../predictor'
import { resultPath } from '../../result-path'
import { problemOf, rolesOf } from '../samples'
import {
  isKept,
  type Evaluation,
  type LayerLayout,
  type Part,
  type Task,
  type TaskPreview,
  type TrainingSums,
} from '../task'
import { traceTask } from '../traces'
import { batchOfText } from './batch'
import { layoutOfText } from './layout'
import { sampleTurns, startAfter } from './search'
import { stepperOf } from './stepper'

const PREVIEWED = 3
const DRAWN_WORDS = 40

interface Conversations {
  samples: number[]
  read(sample: number): number[][]
}

export class Suggesting implements Task {
  readonly trace: Trace
  /** Packing is too quick to be worth a worker. */
  readonly maker: Maker = { recipe: null, isCostly: false, make: () => new Float32Array() }
  readonly preprocessing = []
  readonly chartedOutputs = ['objective']
  readonly figures: TrainingFigure[] = ['loss']
  private readonly vocabulary: string[]
  private readonly parts: Record<Part, Conversations>
  private readonly reach: Reach

  constructor(
    private readonly job: NetworkJob,
    own?: OwnCode,
  ) {
    const { settings, data, test } = job
    const roles = rolesOf(job)
    const corpora = [data, ...(test ? [test] : [])].map(({ folder }) => new Corpus(folder, settings.text))
    this.vocabulary = corpora[0].vocabularyOf(samplesIn(roles, 'train'))
    const readers = corpora.map((corpus) => corpus.through(this.vocabulary))
    const part = (role: Parameters<typeof samplesIn>[1]): Conversations => ({
      samples: samplesIn(roles, role),
      read: readers[0],
    })
    this.parts = {
      ...{ train: part('train'), validation: part('validation'), inner: part('validation'), heldOut: part('test') },
      test: { samples: range(corpora.at(1)?.samples ?? 0), read: readers[readers.length - 1] },
    }
    const reach = reachOf(
      (function* () {
        for (const corpus of corpora) for (const sample of range(corpus.samples)) yield corpus.read(sample).turns
      })(),
    )
    // In a ranking, any turn may follow any conversation's others.
    this.reach = { ...reach, tokens: reach.tokens + reach.words }
    this.trace = traceTask(settings, { ...problemOf(job), classes: this.vocabulary.length, reach: this.reach }, own)
  }

  saveVocabulary(): void {
    writeWhole(join(this.job.folder, FOLD_FILES.vocabulary), [JSON.stringify(this.vocabulary)])
  }

  sizeOf(part: Part): number {
    return this.parts[part].samples.length
  }

  order(positions: readonly number[], key: RandomKey): Order {
    return { parts: [{ signals: this.job.data.folder, samples: [...positions] }], key }
  }

  trainingBatch({ parts: [{ samples: positions }] }: Order): Batch {
    return this.pack(positions.map((position) => ({ turns: this.turnsAt('train', position) })))
  }

  sums(_: readonly number[], { objective }: Arrays): TrainingSums {
    return { loss: [sum(objective), objective.length] }
  }

  single(sample: number): Batch {
    return this.pack([{ turns: this.parts.train.read(sample) }])
  }

  layoutOf(layer: string, sample: number): LayerLayout {
    return layoutOfText(layer, this.single(sample).inputs, this.vocabulary, this.turnsOf(sample))
  }

  turnsOf(sample: number): string[] {
    return this.parts.train.read(sample).map(this.written)
  }

  /** What is kept of each conversation is its bits, its tokens, and its reciprocal rank or 0. */
  async score(
    part: Part,
    positions: readonly number[],
    { predictor, batch, goOn }: Evaluation,
  ): Promise<Scores | undefined> {
    const kept = new Float32Array(COSTS_WIDTH * positions.length)
    // A conversation's bits are a sum, and saving them as float32 rounds it.
    const costs = new Float64Array(positions.length)
    for (let start = 0; start < positions.length; start += batch) {
      const conversations = positions
        .slice(start, start + batch)
        .map((position) => ({ turns: this.turnsAt(part, position) }))
      const found = await this.costsOf(predictor, conversations)
      found.forEach(({ bits, tokens }, row) => {
        kept.set([bits, tokens], COSTS_WIDTH * (start + row))
        costs[start + row] = bits
      })
      if (!(await goOn(conversations.length))) return undefined
    }
    const total = sum(costs)
    const isRanked = part !== 'validation' || [this.job.settings.train.metric, this.job.pruning?.metric].includes('mrr')
    const count = isRanked && Number.isFinite(total) ? Math.min(RANKED.conversations, positions.length) : 0
    for (const row of spreadOver(positions.length, count)) {
      const rank = await this.rankOf(predictor, part, positions, row)
      if (!(await goOn(0))) return undefined
      if (rank !== undefined) kept[COSTS_WIDTH * row + 2] = 1 / rank
    }
    if (isKept(part)) {
      if (!Number.isFinite(total)) {
        throw new Error(`Training diverged: the model's predictions are not finite. ${DIVERGENCE_ADVICE}`)
      }
      writeNpy(resultPath(this.job, FOLD_FILES[part]), kept, [positions.length, COSTS_WIDTH])
    }
    const answers = { count: positions.length, names: [], labels: new Int32Array(positions.length), outputs: kept }
    const rows = specOf(this.job.settings).tabulate(answers)
    return scoresOf(this.job.settings, answers, { ...rows, columns: { ...rows.columns, loss: costs } })
  }

  /** Draws the last turn of the same few conversations, with draws of its own. None of them is held out. */
  preview(predictor: Predictor): TaskPreview {
    const { job, written } = this
    const part = this.sizeOf('validation') > 0 ? 'validation' : 'train'
    const count = Math.min(PREVIEWED, this.sizeOf(part))
    const stepper = stepperOf(predictor, this.trace)
    const shown = spreadOver(this.sizeOf(part), count).map((position) => this.turnsAt(part, position))
    const most = Math.min(DRAWN_WORDS, job.settings.text?.maxWords ?? USUAL_TEXT.maxWords)
    async function draw(step: number): Promise<Omit<TextPreview, 'step'>> {
      const samples = [] as TextPreview['samples']
      const random = randomFor(job.settings.seed, 'samples', step)
      for (const turns of shown) {
        const [{ tokens }] = await sampleTurns(stepper, await startAfter(stepper, turns.slice(0, -1)), 1, most, random)
        samples.push({
          turns: turns.slice(0, -1).map(written),
          drawn: written(tokens),
          truth: written(turns[turns.length - 1]),
        })
      }
      return { samples }
    }
    return { file: TEXT_PREVIEWS, draw }
  }

  private readonly written = (tokens: readonly number[]): string => {
    const splitting: Splitting = this.job.facts.conversations ?? { words: 'spaces', isLowered: false }
    return textOf(
      tokens.map((token) => this.vocabulary[token]),
      splitting,
    )
  }

  private turnsAt(part: Part, position: number): number[][] {
    return this.parts[part].read(this.parts[part].samples[position])
  }

  private pack(conversations: readonly Scored[]): Batch & TextBatch {
    return batchOfText(this.job.settings.model.name, conversations, this.reach)
  }

  private async costsOf(
    predictor: Predictor,
    conversations: readonly Scored[],
  ): Promise<Record<'bits' | 'tokens', number>[]> {
    const batch = this.pack(conversations)
    const costs = conversations.map(() => ({ bits: 0, tokens: 0 }))
    const { losses } = await predictor.predict(batch, ['losses'])
    losses.forEach((bits, row) => {
      costs[batch.owners[row]].bits += bits
      costs[batch.owners[row]].tokens++
    })
    return costs
  }

  /** Of one of a conversation's later turns among later turns of others, drawn by the split's seed. Undefined if there is no other. */
  private async rankOf(
    predictor: Predictor,
    part: Part,
    positions: readonly number[],
    row: number,
  ): Promise<number | undefined> {
    const random = randomFor(this.job.settings.split.seed, 'candidates', row)
    const upToSomeTurn = (position: number): number[][] => {
      const all = this.turnsAt(part, position)
      return all.slice(0, 2 + Math.floor(random.uniform() * (all.length - 1)))
    }
    const turns = upToSomeTurn(positions[row])
    const candidates = new Map([[String(turns.at(-1)), turns[turns.length - 1]]])
    for (let tries = 10 * RANKED.others; tries > 0 && candidates.size <= RANKED.others; tries--) {
      const other = upToSomeTurn(positions[Math.floor(random.uniform() * positions.length)]).at(-1) ?? []
      candidates.set(String(other), other)
    }
    if (candidates.size === 1) return undefined
    const scored = [...candidates.values()].map((last) => ({
      turns: turns.with(-1, last),
      from: turns.length - 1,
      to: turns.length,
    }))
    const costs = await this.costsOf(predictor, scored)
    return costs.filter(({ bits }) => bits <= costs[0].bits).length
  }
}
