import { expect, test } from 'vitest'
import { convertConversations } from '#electron/datasets/conversations/convert'
import { orders, sesOf, suggesting } from '../../support/conversations'
import { fileWith } from '../../support/data'
import { testService } from '../../support/service'
import { lacksNative, scratch } from '../../support/setting'

const convert = (name, text) => convertConversations({ path: fileWith(name, text) }, scratch())
const natively = test.skipIf(lacksNative())
const briefly = (data) => suggesting({ data, train: { steps: 1 } })

test.each([
  ['a.tsv', 'session\tquery\n1\t"new york\n2\ta 5" nail\n2\tnails\n'],
  ['a.csv', 'session,query\n1,"new york\n1,a nail of 5"\n1,nails\n'],
])('a stray quotation mark does not swallow rows of %s', (name, text) => {
  expect(() => convert(name, text)).toThrow('line 2: a quotation mark opens a turn')
})

test('the reply of an exchange is not dropped', () => {
  const lineOf = (turn) => JSON.stringify({ turns: [turn, turn] })
  expect(() => convert('a.jsonl', lineOf({ query: 'a', response: 'b' }))).toThrow('its "response" would be lost')
  expect(convert('a.jsonl', lineOf({ role: 'user', content: 'a', answer: 'b' })).samples).toBe(1)
})

natively('a prediction ignores the columns that training ignored, if the table has them', async () => {
  const { api, train } = testService()
  const rows = orders(10).flatMap((turns, id) => turns.map((turn, at) => `${id};${'ab'[at % 2]};${turn}\n`))
  const path = fileWith('a.csv', `session;user;text\n${rows.join('')}`)
  const { id } = await train(briefly({ path, ignore: ['user'] }))
  const predict = (own) => api.predict({ model: id, data: { path: own }, search: { count: 1 } })
  expect((await predict(path)).samples).toBe(10)
  expect((await predict(fileWith('b.csv', 'session,text\n1,one tea\n'))).samples).toBe(1)
})

natively('runs with vocabularies from different data are not tested against each other', async () => {
  const { api, train } = testService()
  const [few, many, fixed] = [orders(6), orders(30), orders(50).slice(30)].map((own) => fileWith('a.ses', sesOf(own)))
  const runs = await Promise.all([few, many].map((path) => train(briefly({ path, test: fixed }))))
  const { pairs, unpaired } = await api.compareRuns({ ids: runs.map(({ id }) => id) })
  expect(pairs).toEqual([])
  expect(unpaired[0].reason).toEqual(expect.stringContaining('vocabularies from different data'))
})
