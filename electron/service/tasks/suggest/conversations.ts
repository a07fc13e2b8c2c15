// What the service knows of conversations: a plan's vocabulary and cuts, and each scored one's cost.
import { join } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import { range } from '#shared/arrays'
import { MARKS, textOf, UNKNOWN } from '#shared/samples/conversations'
import { csvLine, shortestFloat32 } from '#shared/csv'
import type { Warning } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { formatCount, plural } from '#shared/format'
import { samplesIn } from '#shared/samples/splits/roles'
import { FOLD_FILES } from '#shared/api/trainer'
import { readLabelling } from '../../../datasets/cache'
import { Corpus } from '../../../datasets/conversations/corpus'
import { readNpy } from '../../../files/npy'
import { readDataset } from '../../../store/tables/datasets'
import { readFolds, type StoredFold } from '../../../store/tables/folds'
import { readRecord } from '../../../store/tables/records'
import type { Workspace } from '../../../store/workspace'
import type { OpenDataset } from '../../data/open-data'
import { rolesOf } from '../../results/predictions'

/** The share of unknown words is counted in up to this many conversations. */
const COUNTED = 20_000

/** The vocabulary is that of the fold with these roles. */
export function planConversations(
  workspace: Workspace,
  { text }: Settings,
  roles: Uint8Array,
  data: OpenDataset,
  test: OpenDataset | null,
): { words: number; warnings: Warning[] } {
  if (
    test &&
    (['words', 'isLowered'] as const).some((key) => test.conversations?.[key] !== data.conversations?.[key])
  ) {
    throw new InputError(
      `${test.source.path} would be split into words in another way than ${data.source.path}. Set data.words and data.case.`,
    )
  }
  const corpora = [data, ...(test ? [test] : [])].map(
    ({ fingerprint }) => new Corpus(workspace.datasetFolder(fingerprint), text),
  )
  const vocabulary = corpora[0].vocabularyOf(samplesIn(roles, 'train'))
  if (vocabulary.length === MARKS.length) {
    throw new InputError(
      `No word is in a training part ${text?.minCount} times. Lower text.minCount, or look at data.words.`,
    )
  }

  const read = corpora[corpora.length - 1].through(vocabulary)
  const words = (test ? range(test.samples) : samplesIn(roles, 'test'))
    .slice(0, COUNTED)
    .flatMap((sample) => read(sample).flat())
  const unknown = words.filter((token) => token === UNKNOWN).length
  const cut = corpora.flatMap((corpus) => range(corpus.samples).filter((sample) => corpus.read(sample).isCut)).length
  const warnings: (Warning | false)[] = [
    unknown > 0 && {
      code: 'unknown-words',
      message: `The first fold knows ${plural(vocabulary.length - MARKS.length, 'word')}. Of the ${formatCount(words.length)} that it is scored on, ${formatCount(unknown)} (${((100 * unknown) / words.length).toFixed(1)}%) are unknown, and count as one and the same word.`,
    },
    cut > 0 && {
      code: 'conversations-cut',
      message: `${plural(cut, 'conversation is', 'conversations are')} cut, for a turn of over ${text?.maxWords} words (text.maxWords) or for having over ${text?.maxTokens} tokens (text.maxTokens).`,
    },
  ]
  return { words: vocabulary.length, warnings: warnings.filter((warning) => warning !== false) }
}

export function someConversations(
  workspace: Workspace,
  { id, page, limit }: Parsed<'readConversations'>,
): Result<'readConversations'> {
  const { fingerprint, conversations, samples } = readDataset(workspace.db, id)
  if (!conversations) return []
  const corpus = new Corpus(workspace.datasetFolder(fingerprint), undefined)
  return range(Math.min(limit, samples)).map((slot) => {
    const sample = (page * limit + slot) % samples
    return {
      sample,
      turns: corpus.read(sample).turns.map((turn) =>
        textOf(
          Array.from(turn, (word) => corpus.words[word]),
          conversations,
        ),
      ),
    }
  })
}

export interface ScoredConversation {
  sample: number
  fold: StoredFold
  group: string | null
  bits: number
  tokens: number
  /** 0 if it was not ranked. */
  reciprocalRank: number
}

/** Fold by fold. */
export function scoredConversations(workspace: Workspace, id: string, crossValidation = false): ScoredConversation[] {
  const { test, groupNames } = readRecord(workspace.db, id)
  const [dataset, part] = test && !crossValidation ? (['test', 'test'] as const) : (['data', 'heldOut'] as const)
  const { labels, groups } = readLabelling(workspace.labellingFolder(id, dataset))
  return readFolds(workspace.db, id).flatMap((fold) => {
    if (!fold.result?.scores[part]) return []
    const rows = readNpy(join(workspace.foldFolder(id, fold.index), FOLD_FILES[part]), '<f4')
    return (part === 'test' ? range(labels.length) : samplesIn(rolesOf(workspace, id, fold), 'test')).map(
      (sample, row) => {
        const [bits, tokens, reciprocalRank] = rows.subarray(3 * row, 3 * row + 3)
        return { sample, fold, group: groups && groupNames[dataset][groups[sample]], bits, tokens, reciprocalRank }
      },
    )
  })
}

export function conversationsCsv(workspace: Workspace, { id, crossValidation }: Parsed<'readPredictions'>): string {
  const lines = scoredConversations(workspace, id, crossValidation).map(
    ({ sample, fold, group, bits, tokens, reciprocalRank }) =>
      csvLine([
        sample,
        fold.repeat,
        fold.fold,
        group ?? '',
        shortestFloat32(bits),
        tokens,
        reciprocalRank ? Math.round(1 / reciprocalRank) : '',
      ]),
  )
  if (lines.length === 0) throw new InputError(`Run ${id} has no finished fold with held-out predictions.`)
  return csvLine(['sample', 'repeat', 'fold', 'group', 'bits', 'tokens', 'rank']) + lines.join('')
}
