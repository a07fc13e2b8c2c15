// The main job, as a user does it. The desktop app and the browser go through the same steps.
import { expect } from '@playwright/test'

export const goTo = (page, place) => page.getByRole('navigation').getByRole('link', { name: place }).click()
export const expectStatus = (page, status) =>
  expect(page.locator('header').getByRole('status')).toHaveText(status, { timeout: 90_000 })

export const expectTask = (page, task) =>
  expect(page.getByLabel('Task', { exact: true }).locator(':checked')).toHaveText(`Automatic (${task})`)

/** Opens these folded sections, unless they are open. */
export async function unfold(page, ...titles) {
  for (const title of titles) {
    const summary = page.locator('summary', { has: page.getByText(title, { exact: true }) })
    if (!(await summary.evaluate((own) => own.parentElement.open))) await summary.click()
  }
}

/** Errors in the page, which include anything that the content policy blocked. */
export function errorsOf(page) {
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  return errors
}

export async function start(page, name, epochs) {
  await goTo(page, 'New run')
  await unfold(page, 'Settings')
  await page.getByLabel('Model', { exact: true }).selectOption('mlp')
  await page.getByLabel('Name', { exact: true }).fill(name)
  await page.getByLabel('Epochs', { exact: true }).fill(String(epochs))
  await page.getByRole('button', { name: 'Start' }).click()
  await expect(page.getByRole('heading', { name, exact: true })).toBeVisible()
}

/** Call with the dataset of `sines()` just picked. Returns the finished run's score. */
export async function stopOneAndFinishAnother(page) {
  await expect(page.getByText('120 samples from 5 subjects, each 2 channels of 16 points, in 3 classes')).toBeVisible()
  await expect(page.getByRole('img', { name: /^Sample/ })).toHaveCount(4)
  await unfold(page, 'Settings', 'The plan in detail')
  await page.getByLabel('Split by').selectOption('random')
  await expect(page.getByRole('note')).toContainText('would be both trained on and scored')
  await page.getByLabel('Split by').selectOption('group')
  await expect(page.getByRole('note')).toHaveCount(0)
  await expect(page.getByRole('table', { name: 'Samples in each fold' }).getByRole('row')).toHaveCount(6)

  await start(page, 'The long one', 20_000)
  const lanes = page.getByRole('region', { name: 'Folds' })
  const summary = page.getByRole('region', { name: 'Summary' })
  const steps = async () =>
    parseInt(
      (
        await lanes
          .getByText(/^[\d,]+ \//)
          .first()
          .innerText()
      ).replaceAll(',', ''),
    )
  await expect(lanes.getByRole('progressbar')).toHaveCount(5)
  await expect.poll(steps).toBeGreaterThan(0)
  await expect.poll(steps).toBeGreaterThan(await steps())
  await expect(summary).toContainText(/Time left.*\d+ (s|min|h).*Done (at about|between)/)
  await expect(page.getByRole('img', { name: /^Validation loss/ })).toBeVisible()
  await page.getByRole('tab', { name: 'Log' }).click()
  const log = await page.getByRole('tabpanel').getByRole('table').elementHandle()
  await expect.poll(steps).toBeGreaterThan(await steps())
  expect(await log.evaluate((table) => table.isConnected), 'a panel stays in place as the run goes on').toBe(true)
  await page.getByRole('button', { name: 'Stop' }).click()
  await expectStatus(page, 'stopped')

  await start(page, 'The <b>short</b> one', 12)
  await expectStatus(page, 'finished')
  const score = await summary.getByText(/^\d\.\d{3} ± /).innerText()
  expect(parseFloat(score)).toBeGreaterThan(0.95)
  await page.getByRole('tab', { name: 'Results' }).click()
  await page.getByRole('button', { name: /of 1 predicted as 1/ }).click()
  await expect(page.getByRole('dialog').getByRole('img')).toHaveCount(12)
  await page.keyboard.press('Escape')
  return score
}

export async function expectBothInHistory(page, score) {
  await goTo(page, 'Runs')
  await expect(page.getByRole('row', { name: /The long one/ })).toContainText('stopped')
  await expect(page.getByRole('row', { name: /The <b>short<\/b> one/ })).toContainText(`finished5 folds${score}`)
}
