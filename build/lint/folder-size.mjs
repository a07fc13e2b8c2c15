// A folder is a subject, and one with too many files has become several.
import { readdirSync } from 'node:fs'
import { basename, dirname } from 'node:path'

const MOST_FILES = 20

/** @type {import('eslint').Rule.RuleModule} */
export const folderSize = {
  meta: { type: 'suggestion', schema: [] },
  create: (context) => ({
    Program() {
      const files = readdirSync(dirname(context.filename), { withFileTypes: true })
        .filter((entry) => entry.isFile() && !entry.name.startsWith('.'))
        .map(({ name }) => name)
      // Said once, at the folder's first source file.
      const first = files.sort().find((name) => /\.(ts|vue|mjs)$/.test(name))
      if (files.length <= MOST_FILES || basename(context.filename) !== first) return
      const message = `This folder has ${files.length} files, and may have ${MOST_FILES}. Split it by subject.`
      context.report({ loc: { line: 1, column: 0 }, message })
    },
  }),
}
