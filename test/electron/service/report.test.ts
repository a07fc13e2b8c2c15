import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { formatScore } from '#shared/format'
import { fileWith, npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'
import { predictionsFile, quick } from '../../support/runs'

const AWKWARD = '=1+1 <script>alert(1)</script> a|b_c 5% \\input{x}'

test('a report says what was done to each run, and keeps names as text in every format', async () => {
  const { api, train } = testService()
  const path = npyFolder(sines({ noise: 1 }))
  const [plain, odd] = await Promise.all([
    train(quick(path, { name: 'Plain' })),
    train(
      quick(path, {
        name: AWKWARD,
        train: { steps: 20, batch: 16, optimizer: 'sgd', clip: 2, select: 'last' },
        schedule: { name: 'cosine' },
      }),
    ),
  ])
  const [theirs] = (
    await api.importRuns({ path: await predictionsFile(api, plain.id, 'predicted', () => [0]), like: plain.id })
  ).runs
  const [logged] = (await api.importRuns({ path: fileWith('old.csv', 'epoch,loss\n0,2\n1,1\n') })).runs
  const ids = [plain, odd, theirs, logged].map(({ id }) => id)
  const report = (format, table) => api.writeReport({ ids, format, table })
  await api.annotateRun({ id: odd.id, name: 'Odd' })

  const methods = (await report('markdown')).split('## Methods')[1].split('##')[0]
  for (const words of [
    '120 samples of 2 channels of 16 points; from 5 groups',
    'divided into 2 folds of whole groups',
    'For “Plain”, 24 samples of each training part were set aside as an inner split',
    "For the runs trained with Foldwise, each channel was standardised by the mean and sd of the fold's training samples.",
    'For “Plain”, cross-entropy was minimised by Adam at a learning rate of 0.001.',
    'For “Odd”, cross-entropy was minimised by SGD with momentum 0.9, with gradients clipped to a norm of 2, at a learning rate of 0.01, which fell along half a cosine to 0.',
    'For “Odd”, training ran for 20 steps',
    'For “Odd”, the last weights were used, with any batch-norm statistics measured afresh on training batches.',
    'For “theirs”, the predictions were made by another program',
    "The p-values of the 3 pairs were adjusted by Holm's method.",
    '3 pairs of runs could not be paired',
  ]) {
    expect(methods).toContain(words)
  }

  await api.annotateRun({ id: odd.id, name: AWKWARD })
  const { runs, pairs, verdict } = await api.compareRuns({ ids })
  const html = await report('html')
  expect(html).not.toMatch(/<script|NaN|undefined|(src|href)=|url\(/)
  expect(html).toContain('=1+1 &lt;script&gt;')
  expect(html.match(/<svg/g).length).toEqual(6)
  expect(html.includes(formatScore(pairs[0].difference))).toEqual(true)
  expect(html.includes(verdict.slice(-20).replace(/.*[">]/, ''))).toEqual(true)

  const rows = parse(await report('csv'), { columns: true })
  expect(rows.map(({ Id, Mean }) => [Id, Mean])).toEqual(runs.map(({ id, mean }) => [id, String(mean ?? '')]))
  expect(rows.find(({ Id }) => Id === odd.id).Run).toBe(`'${AWKWARD}`)
  expect(parse(await report('csv', 'folds'))[0]).toContain(`'${AWKWARD}`)
  expect(await report('markdown', 'leaderboard')).toContain(
    '| =1+1 \\<script\\>alert(1)\\</script\\> a\\|b\\_c 5% \\\\input{x} |',
  )
  expect(await report('latex', 'leaderboard')).toContain('a\\textbar{}b\\_c 5\\% \\textbackslash{}input\\{x\\} & ')
  await expect(report('csv', 'sweep')).rejects.toThrow('no table of sweep')
})

test("LaTeX gets commands for the methods' own symbols, which pdfLaTeX does not know", async () => {
  const { api, train } = testService()
  const { id } = await train(quick(undefined, { preprocess: { normalize: '5_95' }, train: { epochs: 1, beta1: 0.5 } }))
  const text = await api.writeReport({ ids: [id], format: 'latex' })
  expect(text).toContain('$\\beta$$_1$ = 0.5')
  expect(text).toContain('$-$1 and 1')
  expect(text).toMatch(/^\p{ASCII}*$/u)
})
