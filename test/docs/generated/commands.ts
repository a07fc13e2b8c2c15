import { makeProgram } from '#electron/cli/program'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import { METRIC_NAMES } from '#shared/scores/metrics'

const code = (text) => `\`${text}\``

/** Help is plain text, in which Markdown would join the dashes of a flag or take a star for emphasis. */
const marked = (text) => text.replaceAll(/--[a-z][a-z-]*/g, code).replaceAll(/[*~<]/g, '\\$&')
const sentence = (text) => `${marked(text).replace(/^./, (first) => first.toUpperCase())}.`

function choicesOf({ argChoices }) {
  if (!argChoices) return []
  if (argChoices.join() === METRIC_NAMES.join()) return ['One of [the metrics](settings.md#metrics).']
  return [`One of ${argChoices.map(code).join(', ')}.`]
}

function itemOf(term, given) {
  const { description, defaultValue } = given
  const usual = defaultValue === undefined ? [] : [`Default: ${code(defaultValue)}.`]
  return `- ${code(term)}: ${[...(description ? [sentence(description)] : []), ...choicesOf(given), ...usual].join(' ')}`
}

const readsData = (command) =>
  READ_OPTION_NAMES.every((name) => command.options.some((option) => option.attributeName() === name))
const isReadOption = (option) => READ_OPTION_NAMES.includes(option.attributeName())

function entryOf(command) {
  const own = command.options.filter((option) => !readsData(command) || !isReadOption(option))
  const described = command.registeredArguments.filter(({ description, argChoices }) => description || argChoices)
  const items = [
    ...described.map((argument) => itemOf(argument.name(), argument)),
    ...own.map((option) => itemOf(option.flags, option)),
    ...(readsData(command) ? ['- Also [the flags for reading data](#flags-for-reading-data).'] : []),
  ]
  const usage = `foldwise ${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim()
  return [`### ${command.name()}`, code(usage), sentence(command.description()), items.join('\n')]
}

export function commandsReference() {
  const { commands } = makeProgram()
  const groups = [...new Set(commands.map((command) => command.helpGroup()))].map((heading) => ({
    title: heading.replace(/:$/, ''),
    own: commands.filter((command) => command.helpGroup() === heading),
  }))
  const linkTo = (command) => `[${command.name()}](#${command.name()})`
  const flags = commands.find(readsData).options.filter(isReadOption)
  return [
    groups.map(({ title, own }) => `- ${title}: ${own.map(linkTo).join(', ')}`).join('\n'),
    ...groups.flatMap(({ title, own }) => [`## ${title}`, ...own.flatMap(entryOf)]),
    '## Flags for reading data',
    `${commands.filter(readsData).map(linkTo).join(' and ')} take the settings of the section \`data\` as flags. Each links to its setting.`,
    flags.map((option) => `[${code(option.long)}](settings.md#data${option.attributeName().toLowerCase()})`).join(', '),
  ]
}
