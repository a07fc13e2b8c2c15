import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from '@playwright/test'
import { ELECTRON, launchApp } from '../support/app'
import { npyFolder } from '../support/data'
import { lacks, scratch } from '../support/setting'
import { goTo } from './flow'

/** Call at the top of a file. Returns a way to launch apps that are closed after each test. */
export function useDesktop() {
  const open = new Set()
  test.skip(lacks('Electron and a display', ELECTRON))
  test.afterEach(() => Promise.all([...open].map((app) => app.close())))
  return async (home = scratch(), env = {}) => {
    const launched = await launchApp(home, env)
    open.add(launched.app.on('close', () => open.delete(launched.app)))
    return launched
  }
}

export async function pickFolder({ page, answerDialogWith }) {
  await goTo(page, 'New run')
  await answerDialogWith(npyFolder())
  await page.getByRole('button', { name: 'Choose folder…' }).click()
}

/** Presses a button that saves a file, and returns the file's bytes. */
export async function saveBy({ app, page }, name, role = 'button') {
  const path = join(scratch(), 'saved')
  const written = app.evaluate(
    ({ session }, target) =>
      new Promise((resolve) =>
        session.defaultSession.once('will-download', (_, item) =>
          item.once('done', () => resolve(true)).setSavePath(target),
        ),
      ),
    path,
  )
  await page.getByRole(role, { name }).click()
  await written
  return readFileSync(path)
}

export const menuItem = (app, label) =>
  app.evaluate(({ Menu }, wanted) => {
    const items = Menu.getApplicationMenu().items.flatMap(({ submenu }) => submenu.items)
    const item = items.find((own) => own.label === wanted)
    item.click()
    return item.accelerator
  }, label)

/** A real file or several, as the system hands them over. */
export async function drop(page, paths, { x, y }) {
  const session = await page.context().newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x,
      y,
      data: { items: [], files: [paths].flat(), dragOperationsMask: 1 },
    })
  }
}
