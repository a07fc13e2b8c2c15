// The tour's views of a whole study, on the synthetic examples.
import { join } from 'node:path'
import { readExperimentFile } from '#electron/files/experiment'
import { ended } from '../bench/harness'
import { goTo } from '../e2e/flow'
import { commandLine } from '../support/cli'
import { scratch } from '../support/setting'

const PATIENT = { timeout: 180_000 }

export async function tourStudies({ api, page }, { press, open, look, dialog }) {
  const tab = (name) => page.getByRole('tab', { name }).click()
  const scrollTo = (locator) => locator.evaluate((element) => element.scrollIntoView())
  async function study(name, more = {}) {
    const { path, experiment } = await commandLine().json('example', name, scratch())
    const { id } = await ended(api, (await api.startRun({ ...readExperimentFile(experiment).draft, ...more })).id)
    await open(`/runs/${id}`)
    return { id, path }
  }

  const patients = await study('patients')
  const subjects = page.getByRole('table', { name: 'Each subject' })
  await subjects.waitFor()
  await look('patients')
  await subjects.getByRole('button').first().click()
  await look('patient')
  await page.keyboard.press('Escape')
  await scrollTo(page.getByRole('region', { name: 'Scores by column' }))
  await look('by-column')

  await tab('Explain')
  await press('Explain')
  await page.getByText(/By the model of/).waitFor(PATIENT)
  await scrollTo(page.getByRole('tablist'))
  await look('explained')
  await scrollTo(page.getByRole('region', { name: 'One sample' }))
  await look('one-sample')

  await tab('Chance and size')
  await page.getByRole('spinbutton', { name: 'Shuffles' }).fill('19')
  await page.keyboard.press('Enter')
  await page.getByText(/of 19 shuffles did as well/).waitFor(PATIENT)
  await page.getByLabel('Subsets a size').fill('2')
  await press('Draw the curve')
  await page.getByText(/in training, the AUC/).waitFor(PATIENT)
  await scrollTo(page.getByRole('tablist'))
  await look('retrained')

  const other = await study('patients', { name: 'Covariances', model: { name: 'tangent' } })
  await open(`/compare?ids=${patients.id},${other.id}&by=subject`)
  await look('by-subject')

  await study('sessions', { name: 'Re-centred', preprocess: { align: 'riemannian', alignBy: 'session' } })
  await page.getByRole('table', { name: 'Scores with their intervals' }).waitFor()
  await look('sessions')

  const sleep = await study('sleep')
  await dialog('predict', 'Predict…')
  const { path: model } = await api.exportRun({ id: sleep.id, format: 'onnx', path: scratch() })
  await goTo(page, 'Predict')
  await page.getByLabel('Exported folder').fill(model)
  await page.getByLabel('Data', { exact: true }).fill(join(sleep.path, 'manifest.csv'))
  await press(/^Predict$/)
  const timeline = page.getByRole('region', { name: 'Timeline' })
  await timeline.waitFor(PATIENT)
  await look('timeline')
}
