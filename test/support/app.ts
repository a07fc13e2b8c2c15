// The real desktop app, driven by Playwright.
import { _electron } from '@playwright/test'
import { clientFor, withParsedValue } from '#shared/api/transport'
import { ROOT } from './setting'

export const ELECTRON = process.env.FOLDWISE_TEST_ELECTRON

export async function launchApp(home, env = {}) {
  const app = await _electron.launch({
    executablePath: ELECTRON,
    args: [
      ROOT,
      '--disable-gpu',
      '--disable-background-networking',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
    chromiumSandbox: process.getuid?.() !== 0,
    env: { ...process.env, FOLDWISE_HOME: home, ...env },
  })
  const page = await app.firstWindow()
  await page.getByRole('navigation').waitFor()
  const api = clientFor((name, input) =>
    page.evaluate((call) => window.foldwise.call(...call), [name, input]).then(withParsedValue),
  )
  /** Stands in for the system's file dialog, which Playwright cannot reach. */
  const answerDialogWith = (path) =>
    app.evaluate(({ dialog }, answer) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [answer] })
    }, path)
  /** Stands in for the question on closing, and keeps what was asked. */
  const answerQuestionWith = (button) =>
    app.evaluate(({ dialog }, answer) => {
      dialog.showMessageBox = async (_, question) => ({
        response: (globalThis.asked = question).buttons.indexOf(answer),
      })
    }, button)
  await answerQuestionWith('Stop and save')
  return { app, page, api, answerDialogWith, answerQuestionWith }
}
