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
    'For the scored runs, the data comprised 120 samples from 5 subjects (24 per subject), in 3 classes',
    'each sample had 2 channels of 16 points.',
    '2-fold cross-validation over subjects',
    'For “Plain”, within each training set, 24 samples, in whole subjects where possible, served as a validation set.',
    "For the runs trained with Foldwise, each channel was standardised with the mean and SD of the fold's training set.",
    'the model was a multilayer perceptron of three dense layers',
    'For “Plain”, cross-entropy was minimised by Adam (Kingma and Ba, 2015), with a learning rate of 0.001.',
    'For “Odd”, cross-entropy was minimised by stochastic gradient descent, with momentum 0.9, gradients clipped to a norm of 2 and a learning rate of 0.01, annealed to 0 on a cosine schedule.',
    'For “Odd”, training ran for 20 steps',
    'For “Odd”, the final weights were kept, with any batch normalisation statistics re-estimated on training data.',
    'For “theirs”, the predictions were made by another program',
    "The p-values of the 3 pairs were adjusted by Holm's method (Holm, 1979).",
    '3 pairs of runs could not be paired',
  ]) {
    expect(methods).toContain(words)
  }

  await api.annotateRun({ id: odd.id, name: AWKWARD })
  const { runs, pairs, verdict } = await api.compareRuns({ ids })
  const html = await report('html')
  expect(html).not.toMatch(/<script|NaN|undefined|(src|href)=|url\(/)
  expect(html).toContain('=1+1 &lt;script&gt;')
  expect(html.match(/<figure>/g).length).toEqual(13)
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
