import fc from 'fast-check'
import { expect, test } from 'vitest'
import { convertConversations } from '#electron/datasets/conversations/convert'
import { Corpus } from '#electron/datasets/conversations/corpus'
import { locateDataset } from '#electron/datasets/formats/index'
import { InputError } from '#shared/errors'
import { textOf, wordsOf } from '#shared/samples/conversations'
import { fileWith } from '../../support/data'
import { scratch } from '../../support/setting'

const convert = (name, text, options = {}, folder = scratch()) =>
  convertConversations({ path: fileWith(name, text), ...options }, folder)
const lines = (...values) => values.map((value) => JSON.stringify(value)).join('\n')

const FILES = {
  'a.ses': "hello , i'd like tea\tsure\r\n\r\n你 好\tcafé ?\t3.50\r\n",
  'a.jsonl': lines(["Hello, I'd like tea", 'Sure'], { turns: ['你好', 'cafe\u0301?', '3.50'] }),
  'b.jsonl': lines(
    {
      messages: [
        { role: 'system', content: 'Be brief' },
        { role: 'user', content: [{ type: 'text', text: "Hello, I'd like tea" }] },
        { content: 'Sure' },
      ],
    },
    { conversations: ['你好', 'café?', '3.50'].map((value) => ({ from: 'human', value })) },
  ),
  'a.csv': '\ufeffConversation ID,Turn,Text\n7,10,Sure\nx,0,你好\n7,9,"Hello,\nI\'d like tea"\nx,1,café?\nx,2,3.50\n',
  'b.csv': "session;query\n1;Hello, I'd like tea\n1;Sure\n2;你好\n2;café?\n2;3.50\n",
}

test.each(Object.entries(FILES))('%s is recognised, and has the fingerprint of the others', (name, text) => {
  expect(locateDataset({ path: fileWith(name, text) }).kind).toBe('conversations')
  expect(convert(name, text)).toMatchObject({
    fingerprint: convert('a.ses', FILES['a.ses']).fingerprint,
    samples: 2,
    conversations: { turns: 5 },
    warnings: [],
  })
})

test('conversations may be numbered anew for each user', () => {
  const rows = ['anna', 'ben'].flatMap((user) =>
    [1, 2].flatMap((id) => [`${user},${id},hi ${user}`, `${user},${id},bye ${id}`]),
  )
  expect(convert('a.csv', ['user,session,text', ...rows].join('\n'))).toMatchObject({
    samples: 4,
    groups: { length: 2 },
  })
})

test.each([
  ['Привет, мир!', 'punctuation', 'привет|,|мир|!'],
  ['नमस्ते दुनिया', 'punctuation', 'नमस्ते|दुनिया'],
  ['東京へ go', 'punctuation', '東|京|へ|go'],
  ['a b', 'characters', 'a|▁|b'],
])('%s is split by %s, and joined again', (text, words, split) => {
  const found = wordsOf(text, { words, isLowered: true })
  expect(found.join('|')).toEqual(split)
  expect(wordsOf(textOf(found, { words }), { words })).toEqual(found)
})

test('users are groups, and what is left out is counted', () => {
  const { groups, warnings } = convert(
    'a.jsonl',
    lines({ user_id: 4, turns: ['a', ' ', 'b'] }, { user_id: 5, turns: ['alone'] }, { user_id: 4, turns: ['c', 'd'] }),
  )
  expect(groups).toEqual([{ name: '4', count: 2 }])
  expect(warnings.map(({ message }) => message)).toEqual([
    '1 conversation is left out for having under two turns: line 2.',
    '1 empty turn is left out.',
  ])
})

test.each([
  ['a.jsonl', '["a","b"]\n{"turns": [', 'line 2: this is not JSON'],
  ['a.jsonl', '{"prompt": "a"}', 'line 1: there is no list of turns or messages. Its keys are "prompt"'],
  ['a.jsonl', '["a", 3]', 'line 1, turn 2: expected text'],
  [
    'a.jsonl',
    lines({ user: 'x', turns: ['a', 'b'] }, ['c', 'd']),
    'line 2: either every conversation has a user, or none',
  ],
  ['a.csv', 'chat,user,text\n1,anna,hi\n1,bot,hello', 'line 3: conversation "1" has more than one user'],
  ['a.csv', 'chat,text\n1,hi\n,hello', 'line 3: the conversation is missing'],
  ['a.ses', 'a b, c d', 'Turns are separated by tabs'],
])('%s is refused with its place (%#)', (name, text, message) => expect(() => convert(name, text)).toThrow(message))

test('a vocabulary has only the words of its own conversations, within the limits', () => {
  const folder = scratch()
  convert('a.ses', 'b a a </q>\tb a </q> c\tlate late late\nz z z z\tz z\n', {}, folder)
  const corpus = new Corpus(folder, { maxTokens: 12, maxWords: 4 })
  expect(corpus.vocabularyOf([0])).toEqual(['<unk>', '</q>', '</s>', 'a', 'b'])
  expect(new Corpus(folder, { vocabulary: 1 }).vocabularyOf([0, 1])).toEqual(['<unk>', '</q>', '</s>', 'z'])
  expect(corpus.read(0).isCut).toEqual(true)
  expect(corpus.read(1).isCut).toEqual(false)
  expect(corpus.through(corpus.vocabularyOf([0]))(0)).toEqual([
    [4, 3, 3, 0],
    [4, 3, 0, 0],
  ])
})

test('an altered file is read or refused, and never crashes', { tags: ['thorough'] }, () =>
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(FILES)),
      fc.nat(300),
      fc.nat(6),
      fc.string({ maxLength: 3 }),
      (name, at, count, put) => {
        const text = [...FILES[name]].toSpliced(at % FILES[name].length, count, put).join('')
        try {
          return convert(name, text).samples > 0
        } catch (error) {
          return error instanceof InputError
        }
      },
    ),
    { seed: 1, numRuns: 200 },
  ),
)
