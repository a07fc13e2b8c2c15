// What a reader of a page would do, step by step, from its blocks of code.
//
// - Each line of an `sh` block is a command. One that ends in `# prints NAME` makes a run, which later steps call NAME.
// - A `yaml` block is an experiment. If its first line is a comment with a file's name it is saved, as a `ts` block is, for
//   later commands. If that name has a folder, it is a quotation from that file. Otherwise it is trained.
import { parse } from 'yaml'
import { valueAt, withValue } from '#shared/experiment/settings'
import { tokensOf } from './markdown'

/** Blocks in these languages are only shown. */
export const SHOWN_ONLY = ['python', 'json', 'csv', 'text']

/** `runtime` would change this machine's TensorFlow, and `open` would leave a window open. */
export const isRunnable = (command) => /^(foldwise (?!runtime|open)|python |curl )/.test(command)

/** A block may show a few settings and leave the data out. */
export function experimentIn(yaml) {
  const given = parse(yaml)
  return valueAt(given, 'data.path') ? given : withValue(given, 'data.path', 'my-data')
}

export const commandFor = (file, experiment) => `foldwise ${experiment.sweep ? 'sweep' : 'train'} ${file}`

function commandStep(line) {
  const [command, comment = ''] = line.split(/(?:^|\s)# /)
  return { kind: 'command', text: command.trim(), prints: /^prints ([A-Z]+)\b/.exec(comment)?.[1] }
}

function stepsOfBlock({ lang, text }) {
  if (lang === 'sh') {
    const lines = text.replaceAll(/\\\n\s*/g, '').split('\n')
    return lines.map(commandStep).filter((step) => step.text)
  }
  if (SHOWN_ONLY.includes(lang)) return []
  const [firstLine, ...rest] = text.split('\n')
  const file = /^(?:#|\/\/) ([\w/-]+\.(?:yaml|ts))$/.exec(firstLine)?.[1]
  if (file) return [{ kind: file.includes('/') ? 'quotation' : 'file', file, text: rest.join('\n') }]
  return [{ kind: lang === 'yaml' ? 'experiment' : 'unknown', text }]
}

/** `section` is the heading of the second level that a step stands under. */
export function stepsOf(page) {
  let section = ''
  return tokensOf(page, 'heading', 'code').flatMap((token) => {
    if (token.depth === 2) section = token.text
    return token.type === 'code' ? stepsOfBlock(token).map((step) => ({ ...step, section })) : []
  })
}

export const commandsIn = (page) => stepsOf(page).flatMap(({ kind, text }) => (kind === 'command' ? [text] : []))
