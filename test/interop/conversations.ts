// Each format's snippets, in runtimes that know nothing of Foldwise, against the app's own greedy text.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { EXPORT_FORMATS } from '#shared/runs/export'
import { commandLine } from '../support/cli'
import { orders, sesOf, suggesting } from '../support/conversations'
import { fileWith } from '../support/data'
import { pythonFor } from '../support/python'
import { report } from '../support/targets'
import { javascriptProject, NODE_ENVIRONMENT } from './exports'

export async function checkConversations() {
  const cli = commandLine()
  const project = javascriptProject()
  const turns = orders()[2].slice(0, 3)
  for (const name of ['hred', 'flat_gru']) {
    const { id } = await cli.train(suggesting({ model: { name } }))
    const expected = (await cli.run(['predict', id, fileWith('a.ses', sesOf([turns])), '--count', '1'])).stdout
      .split('\n')[1]
      .split(',')[2]
    for (const [format, title] of Object.entries(EXPORT_FORMATS)) {
      const { path } = await cli.json('export', id, '--format', format, '--out', join(project, `${name}-${format}`))
      writeFileSync(join(path, 'examples.json'), JSON.stringify({ turns: turns.map((turn) => turn.split(' ')) }))
      const found = [
        ['python', pythonFor('readers'), 'run.py', process.env],
        ['js', process.execPath, 'run.mjs', NODE_ENVIRONMENT],
      ].map(([language, program, file, env]) => {
        writeFileSync(
          join(path, file),
          readFileSync(join(path, 'README.md'), 'utf8').split(`\`\`\`${language}\n`)[1].split('```')[0],
        )
        return execFileSync(program, [file], { cwd: path, env, encoding: 'utf8', stdio: 'pipe' })
          .trim()
          .split('\n')
          .at(-1)
      })
      report(
        `${name} as ${title}, in Python and JavaScript`,
        found.join('; '),
        expected,
        found.every((text) => text === expected),
      )
    }
  }
}
