// The tour's part on a lab's own files, each opened and started from the form with no setting but what it asks for.
import { join } from 'node:path'
import { ended } from '../bench/harness'
import { goTo } from '../e2e/flow'
import { DATA } from '../support/setting'

export async function tourFormats({ api, page, answerDialogWith }, { press, look }) {
  async function choose(path) {
    await goTo(page, 'New run')
    await answerDialogWith(join(DATA, path))
    await press('Choose folder…')
  }
  const planned = () => page.getByText(/^Foldwise will/).waitFor({ timeout: 60_000 })

  await choose('formats/xlsx/deaths.xlsx')
  await page.getByRole('button', { name: /^arts/ }).waitFor()
  await look('sheets')

  await choose('../cases/reading/bids-resting')
  await page.getByLabel('Window', { exact: true }).fill('2')
  await planned()
  await look('bids')

  for (const name of ['spoken-digits', 'cifar', 'membranes']) {
    await choose(name)
    await page.getByRole('heading', { name, exact: true }).waitFor()
    await planned()
    await look(`${name}-form`)
    await press(/^Start$/)
    await page.getByRole('tab', { name: 'Results' }).waitFor()
    const [{ id }] = (await api.listRuns({})).runs
    // Its five folds take minutes, and `npm run accuracy` has their score.
    if (name === 'membranes') return api.stopRun({ id })
    await ended(api, id)
    await page.getByRole('tab', { name: 'Results' }).click()
    await look(`${name}-results`)
  }
}
