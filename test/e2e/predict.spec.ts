import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium, expect, test } from '@playwright/test'
import { findProgram } from '#electron/runtime/programs'
import { violationsOn } from '../support/axe'
import { commandLine } from '../support/cli'
import { folderWith } from '../support/data'
import { annotatedNights, eventsTsv, nightTable, statesOf } from '../support/nights'
import { lacks, scratch, until } from '../support/setting'
import { errorsOf, goTo } from './flow'

const executablePath =
  process.env.FOLDWISE_TEST_CHROMIUM ?? findProgram(['chromium', 'chromium-browser', 'google-chrome'])
test.skip(lacks('Chromium', executablePath))

const cleanUps = []
test.afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())))

async function exportedModel() {
  const cli = commandLine()
  const data = { path: folderWith(annotatedNights()), window: 2 }
  const { id } = await cli.train({ data, model: { name: 'quant' }, split: { folds: 1 } })
  return (await cli.json('export', id, '--out', join(scratch(), 'model'))).path
}

/** Of a workspace without runs. */
async function pageOfServer() {
  const { child, output, ended } = commandLine().start(['serve', '--port', '0'])
  cleanUps.push(() => (child.kill('SIGTERM'), ended))
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking']
  const browser = await chromium.launch({ executablePath, args })
  cleanUps.push(() => browser.close())
  const page = await browser.newPage()
  await page.goto(await until('the address', () => output.stdout.trim()))
  return page
}

test('a browser predicts nights with an exported folder, and draws and saves them', { tag: '@slow' }, async () => {
  const [model, page] = await Promise.all([exportedModel(), pageOfServer()])
  const errors = errorsOf(page)
  const nights = folderWith({
    'a.csv': nightTable(statesOf(['slow', 30], ['fast', 10]), { seed: 9 }),
    'a_events.tsv': eventsTsv([[0, 24, 'slow']]),
    'b.csv': nightTable(statesOf(['fast', 20]), { seed: 10, gains: [1, 1000] }),
  })
  await goTo(page, 'Predict')
  await page.getByLabel('Exported folder').fill(nights)
  await page.getByLabel('Data, on the server').fill(nights)
  await page.getByRole('button', { name: 'Predict' }).click()
  await expect(page.getByRole('alert')).toContainText('nor an exported folder')
  await page.getByLabel('Exported folder').fill(model)
  await page.getByRole('button', { name: 'Predict' }).click()
  await expect(page.getByRole('status')).toContainText('Predicted 30 samples. On the 12 with a known label')
  await expect(page.getByRole('note')).toContainText(/"b\.csv".*emg is about 1,000 times larger/)
  expect(await violationsOn(page)).toEqual([])

  const timeline = page.getByRole('region', { name: 'Timeline' })
  await expect(timeline).toContainText(/At 20\.0 s: predicted slow \(.*\), true slow/)
  const [, , predicted] = await timeline.locator('canvas').all()
  const colourAt = (share) =>
    predicted.evaluate(
      (canvas, own) => [...canvas.getContext('2d').getImageData(own * canvas.width, 1, 1, 1).data],
      share,
    )
  expect(await colourAt(0.7)).toEqual([0xe6, 0x9f, 0x00, 255])
  expect(await colourAt(0.8)).toEqual([0x00, 0x72, 0xb2, 255])

  await timeline.getByRole('group').focus()
  for (const key of ['+', '+', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key)
  await expect(timeline).toContainText('20.0 s to 30.0 s')
  const { x, y, width } = await predicted.boundingBox()
  await page.mouse.move(x + 0.2 * width, y + 5)
  await page.mouse.down()
  await page.mouse.move(x + 0.8 * width, y + 5)
  await page.mouse.up()
  await expect(timeline).toContainText(/2(1\.9|2\.0)\d s to 2(7\.9|8\.0)\d s/)

  const download = page.waitForEvent('download')
  await timeline.getByRole('button', { name: 'Save events' }).click()
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(
    /^onset\tduration\ttrial_type\tprobability\n0\t30\tslow\t.*\n30\t10\tfast\t.*\n$/,
  )
  await timeline.getByLabel('Recording').selectOption('b.csv')
  await expect(timeline).toContainText('0.0 s to 20.0 s')
  expect(errors).toEqual([])
})
