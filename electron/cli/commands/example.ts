// Writes a small synthetic study, in the files that a laboratory would have.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Argument, type Command } from 'commander'
import { keysOf } from '#shared/arrays'
import { plural } from '#shared/format'
import { newFolderFor, writeFault } from '../../files/output'
import { answer } from '../session'
import { patients } from '../studies/patients'
import { sessions } from '../studies/sessions'
import { sleep } from '../studies/sleep'
import type { Study, StudyFile } from '../studies/study'

const STUDIES = { patients, sessions, sleep }
const EXPERIMENT_FILE = 'experiment.yaml'

function* filesOf(study: Study): Generator<StudyFile> {
  yield* study.files()
  // It comes last, so that a study whose writing was cut short cannot be trained on.
  yield { path: EXPERIMENT_FILE, content: `# The data is synthetic.\n${study.experiment}` }
}

function writeStudy(study: Study, folder: string): number {
  let files = 0
  for (const { path: within, content } of filesOf(study)) {
    const path = join(folder, within)
    try {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content, { flag: 'wx' })
    } catch (error) {
      throw writeFault(path, error)
    }
    files++
  }
  return files
}

export function addExample(program: Command): void {
  const listed = Object.entries(STUDIES).map(([name, { description }]) => `  ${name.padEnd(10)}${description}`)
  program
    .command('example')
    .description('write a small synthetic study to try things on: recordings, a manifest and an experiment file')
    .addArgument(new Argument('<name>', 'the study').choices(keysOf(STUDIES)))
    .argument('[folder]', 'a new or empty folder (default: its name)')
    .addHelpText('after', `\nStudies:\n${listed.join('\n')}`)
    .action((name: keyof typeof STUDIES, folder: string | undefined, _: unknown, command: Command) => {
      const path = newFolderFor(folder ?? name)
      const written = { path, files: writeStudy(STUDIES[name], path), experiment: join(path, EXPERIMENT_FILE) }
      answer(
        command,
        written,
        ({ files, experiment }) =>
          `${plural(files, 'file')} in ${path}, all synthetic: ${STUDIES[name].description}.\nNext: train ${experiment}`,
      )
    })
}
