// `npm run pictures`: takes the manual's screenshots again, in the real app and on synthetic data.
import { writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { decode, encode } from 'fast-png'
import { cacheFolder } from '#electron/runtime/places'
import { ended, withApp } from '../bench/harness'
import { commandLine } from '../support/cli'
import { ROOT, scratch } from '../support/setting'
import { report } from '../support/targets'

const WIDTH = 1280
const MOST_BYTES = 120_000
const TRAINING = { timeout: 240_000 }

// The studies lie in a home folder of their own, so that the window shows their paths as ~/patients.
const home = scratch()
process.env.FOLDWISE_CACHE = cacheFolder()
process.env.HOME = home
const cli = commandLine()
await cli.json('example', 'patients', join(home, 'patients'))
const sleep = await cli.json('example', 'sleep', join(home, 'sleep'))
const sleepRun = await cli.json('train', sleep.experiment)

/** Rounds each colour by at most 2 of 255, which hardly shows, so that the file packs better. */
function shrink(png) {
  const image = decode(png)
  const data = image.data.map((value) => 5 * Math.round(value / 5))
  return encode({ ...image, data }, { zlib: { level: 9 } })
}

async function take(page, name, height) {
  await page.setViewportSize({ width: WIDTH, height })
  await expect(page.getByText(/^(Loading|Checking|Reading|Planning|Pairing).*…$/)).toHaveCount(0, TRAINING)
  await page.mouse.move(0, 0)
  await page.evaluate(() => document.activeElement.blur())
  await page.locator('main').evaluate((main) => main.scrollTo(0, 0))
  // Charts are drawn again after a change of size.
  await page.waitForTimeout(1500)
  const png = shrink(await page.screenshot())
  writeFileSync(join(ROOT, 'docs', 'pictures', `${name}.png`), png)
  report(`${name}.png`, `${png.length} bytes`, `under ${MOST_BYTES}`, png.length < MOST_BYTES)

  const typed = await page.getByRole('textbox').evaluateAll((fields) => fields.map((field) => field.value))
  const lines = [...typed, ...(await page.locator('body').innerText()).split('\n')]
  const paths = lines.filter((line) => line.includes(tmpdir()) || line.includes(ROOT))
  report(`paths of this machine in ${name}.png`, paths.join(' ') || 'none', 'none', paths.length === 0)
}

await withApp(async ({ api, page }) => {
  const button = (name) => page.getByRole('button', { name, exact: true })
  const field = (name) => page.getByRole('textbox', { name, exact: true })
  const open = (hash) => page.evaluate((own) => (location.hash = own), hash)
  async function enter(name, text) {
    await field(name).fill(text)
    await field(name).press('Enter')
  }
  await page.emulateMedia({ colorScheme: 'light' })

  await open('/new')
  await button('Use the synthetic example').click()
  await expect(button('Start')).toBeEnabled(TRAINING)
  await take(page, 'new-run', 650)

  await button('Start').click()
  await page.getByRole('group', { name: 'Next step' }).waitFor(TRAINING)
  await page.getByRole('tab', { name: 'Results' }).click()
  await take(page, 'run', 370)

  const ids = []
  for (const name of ['minirocket', 'quant', 'tangent']) {
    const { id } = await api.startRun({ name, data: { path: 'builtin:example' }, model: { name } })
    await ended(api, id)
    ids.push(id)
  }
  await open(`/compare?ids=${ids.join()}`)
  await page.getByRole('table').first().waitFor(TRAINING)
  await take(page, 'compare', 488)

  await open(`/runs/${sleepRun.id}`)
  await button('Predict…').click()
  await field('Data').fill('~/sleep/new-night.edf')
  await button('Predict').click()
  await page.getByRole('region', { name: 'Timeline' }).waitFor(TRAINING)
  await take(page, 'timeline', 580)
  await page.keyboard.press('Escape')

  await open('/new')
  await button('Clear the form').click()
  await button('Discard it').click()
  await enter('Path of the data', '~/patients')
  await enter('Window', '4')
  await page.getByRole('button', { name: /^diagnosis/ }).click()
  await expect(button('Start')).toBeEnabled(TRAINING)
  await take(page, 'own-files', 745)
}, cli.home)
