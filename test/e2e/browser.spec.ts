import { basename, dirname } from 'node:path'
import { chromium, expect, test } from '@playwright/test'
import { findProgram } from '#electron/runtime/programs'
import { commandLine } from '../support/cli'
import { npyFolder } from '../support/data'
import { lacks, until } from '../support/setting'
import { errorsOf, expectBothInHistory, goTo, stopOneAndFinishAnother, unfold } from './flow'

const executablePath =
  process.env.FOLDWISE_TEST_CHROMIUM ?? findProgram(['chromium', 'chromium-browser', 'google-chrome'])
test.skip(lacks('Chromium', executablePath))

const cleanUps = []
test.afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())))

async function serve(cli, port = '0') {
  const { child, output, ended } = cli.start(['serve', '--port', port])
  const end = () => (child.kill('SIGTERM'), ended)
  cleanUps.push(end)
  return { url: await until('the address', () => output.stdout.trim()), end }
}

test(
  'the main flow works in a browser, through serve, and catches up by itself after a restart',
  { tag: '@slow' },
  async () => {
    const cli = commandLine()
    const browser = await chromium.launch({
      executablePath,
      args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
    })
    cleanUps.push(() => browser.close())
    const page = await browser.newPage()
    const errors = errorsOf(page)
    const server = await serve(cli)
    await page.goto(server.url)
    await goTo(page, 'New run')
    expect(page.url()).not.toContain('token')

    const folder = npyFolder()
    await page.getByRole('button', { name: 'Browse…' }).click()
    await expect(page.getByLabel('Path', { exact: true })).not.toBeEmpty()
    await page.getByLabel('Path', { exact: true }).fill(dirname(folder))
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: `${basename(folder)}/` }).click()
    await page.getByRole('button', { name: 'Use this folder' }).click()
    const score = await stopOneAndFinishAnother(page)
    expect(errors).toEqual([])

    await expectBothInHistory(page, score)
    await server.end()
    await expect(page.getByRole('alert')).toContainText('No connection to the server since')
    await cli.train({ name: 'Meanwhile', data: { path: folder }, model: { name: 'mlp' }, split: { folds: 1 } })
    await serve(cli, new URL(server.url).port)
    await expect(page.getByRole('link', { name: 'Meanwhile' })).toBeVisible()
    await expect(page.getByRole('alert')).toHaveCount(0)
    await expectBothInHistory(page, score)

    // No card is at hand, so the server's answers are given two.
    const cardsAt = (load) =>
      [0, 1].map((index) => ({
        index,
        id: `GPU-${index}`,
        name: 'Test card',
        memoryBytes: 2 ** 34,
        usedBytes: 2 ** 30,
        load,
      }))
    await page.route('**/api/readCards', (route) => route.fulfill({ json: { ok: true, value: cardsAt(0.9) } }))
    await page.route('**/api/readSystem', async (route) => {
      const json = await (await route.fetch()).json()
      Object.assign(json.value.gpu, { cards: cardsAt(0), usable: [0, 1], inUse: true })
      await route.fulfill({ json })
    })
    await goTo(page, 'System')
    await expect(page.getByText('Test card, 1.0 GiB used of 16 GiB, 90% busy')).toHaveCount(2)
    await goTo(page, 'New run')
    await unfold(page, 'Settings')
    await page
      .getByRole('group', { name: /^GPUs/ })
      .getByLabel(/^0: Test card/)
      .uncheck()
    await expect(page.getByRole('alert')).toContainText('GPU 1 cannot be used')
  },
)
