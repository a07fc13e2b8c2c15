// What the service knows of conversations: a plan's vocabulary and cuts, and each scored one's cost.
import type { Parsed, Result } from '#shared/api/contract'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { formatCount, plural } from '#shared/format'
import { MARKS, textOf, UNKNOWN } from '#shared/samples/conversations'
import type { Warning } from '#shared/samples/dataset'
import { samplesIn } from '#shared/samples/splits/roles'
import { Corpus } from '../../../datasets/conversations/corpus'
import { readDataset } from '../../../store/tables/datasets'
import type { Workspace } from '../../../store/workspace'
import type { OpenDataset } from '../../data/open-data'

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
