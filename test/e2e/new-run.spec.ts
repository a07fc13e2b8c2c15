// New run in the real app: its first screen, its errors, and what it keeps.
import { expect, test } from '@playwright/test'
import { violationsOn } from '../support/axe'
import { fileWith, npyFolder } from '../support/data'
import { scratch } from '../support/setting'
import { drop, useDesktop } from './desktop'
import { errorsOf, goTo } from './flow'

const launch = useDesktop()

const summaryOf = (page, title) => page.locator('summary', { hasText: new RegExp(`^${title}`) })
const fieldOf = (page, title) => page.getByLabel(title, { exact: true })
const buttonOf = (page, name) => page.getByRole('button', { name, exact: true })
const launchOf = (page) => page.getByRole('region', { name: 'Before launch' })

test('a folder leads to Start on the first screen, and a draft outlives the app', { tag: '@slow' }, async () => {
  const home = scratch()
  const { app, page, answerDialogWith } = await launch(home)
  const errors = errorsOf(page)
  await page.setViewportSize({ width: 1280, height: 680 })
  await goTo(page, 'New run')
  await answerDialogWith(npyFolder())
  await buttonOf(page, 'Choose folder…').click()
  await expect(launchOf(page)).toContainText('score it on subjects that it has never seen, in 5 folds.')
  await expect(buttonOf(page, 'Start')).toBeEnabled()
  await expect(buttonOf(page, 'Start')).toBeInViewport({ ratio: 1 })
  await expect(fieldOf(page, 'Model')).toHaveCount(0)

  await summaryOf(page, 'Settings').click()
  const folds = fieldOf(page, 'Folds')
  await folds.fill('many')
  await expect(folds).toHaveAttribute('aria-invalid', 'true')
  await expect(folds).toHaveAccessibleDescription(/^Folds must be a number, not "many"\./)
  await expect(buttonOf(page, 'Start')).toBeDisabled()
  await folds.fill('9')
  await expect(folds).toHaveAccessibleDescription(/^Folds is 9, but there are only 5 subjects\./)
  expect(await violationsOn(page)).toEqual([])
  await summaryOf(page, 'Settings').click()
  await buttonOf(page, 'Correct “Folds”').press('Enter')
  await expect(folds).toBeFocused()
  await folds.fill('3')
  await expect(launchOf(page)).toContainText('in 3 folds.')
  await expect(page.getByRole('alert')).toHaveCount(0)

  await summaryOf(page, 'YAML').click()
  await fieldOf(page, 'Settings as YAML').fill('train: { lr: ')
  await summaryOf(page, 'YAML').click()
  expect(errors).toEqual([])
  await app.close()

  const { page: again } = await launch(home)
  await goTo(again, 'New run')
  await expect(fieldOf(again, 'Folds')).toHaveValue('3')
  await expect(fieldOf(again, 'Settings as YAML')).toHaveValue('train: { lr: ')
  await expect(buttonOf(again, 'Start')).toBeDisabled()
  await buttonOf(again, 'Discard this text').click()
  await expect(buttonOf(again, 'Start')).toBeEnabled()
})

test('a file and a clone show what they set, and the draft before can be had back', { tag: '@slow' }, async () => {
  const { page, api } = await launch()
  const path = npyFolder()
  await api.pauseQueue({})
  const { id } = await api.startRun({ data: { path }, model: { name: 'mlp' }, seed: 4 })

  await goTo(page, 'New run')
  await drop(page, fileWith('mine.yaml', `data: { path: ${path} }\ntrain: { batch: 4 }`), { x: 600, y: 20 })
  await buttonOf(page, 'Batch size: 4').click()
  await expect(fieldOf(page, 'Batch size')).toBeFocused()
  await fieldOf(page, 'Batch size').fill('0')
  await summaryOf(page, 'Advanced').click()
  await summaryOf(page, 'Settings').click()
  await page.reload()
  await expect(fieldOf(page, 'Batch size')).toHaveAccessibleDescription(/^Batch size must be at least 1, not 0\./)
  await fieldOf(page, 'Batch size').fill('8')

  await page.evaluate((run) => (location.hash = `/runs/${run}`), id)
  await page.getByRole('button', { name: /^More/ }).click()
  await page.getByRole('menuitem', { name: 'Clone into the form' }).click()
  const changes = launchOf(page).getByRole('listitem')
  await expect(changes).toHaveText([/^Model: mlp/, /^Seed: 4/])
  await expect(fieldOf(page, 'Learning rate')).toHaveAttribute('placeholder', '0.001')
  await page.locator('[data-setting="train.optimizer"] select').selectOption('adadelta')
  await expect(fieldOf(page, 'Learning rate')).toHaveAttribute('placeholder', '1')
  expect(await violationsOn(page)).toEqual([])

  await buttonOf(page, 'Undo').click()
  await expect(changes).toHaveText([/^Batch size: 8/])
  await buttonOf(page, 'Clear the form').click()
  await expect(launchOf(page)).toHaveCount(0)
  await api.stopRun({ id })
})

test('a question about the data or the code is no error beside Start', { tag: '@slow' }, async () => {
  const { page } = await launch()
  await goTo(page, 'New run')
  const code = fileWith('own.js', 'export function hook() { return {} }')
  await drop(page, fileWith('mine.yaml', `data: { path: ${npyFolder()} }\ncode: ${code}`), { x: 600, y: 20 })
  await expect(launchOf(page)).toContainText('once you have allowed its code to run')
  await expect(page.getByRole('img', { name: /^Sample/ }).first()).toBeVisible()
  await expect(page.getByRole('alert')).toHaveCount(0)

  await drop(page, fileWith('mine.yaml', `data: { path: ${scratch()} }`), { x: 600, y: 20 })
  await expect(page.getByRole('alert')).toHaveCount(1)
  await expect(launchOf(page).getByRole('alert')).toHaveCount(0)
  await expect(buttonOf(page, 'Start')).toBeDisabled()
})
