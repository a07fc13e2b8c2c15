import { z } from 'zod'
import { contract } from '#shared/api/contract'
import { READ_OPTION_NAMES } from '#shared/experiment/schema'
import { PURPOSES } from './call-purposes'

const WHOLE_FILES = {
  experiment: '[an experiment](settings.md)',
  sweep: '[an experiment](settings.md) with a [`sweep` section](settings.md#sweep)',
}
const MOST_CHOICES_SHOWN = 5

const isDataSource = ({ properties = {} }) => READ_OPTION_NAMES.every((name) => name in properties)

/** Nothing for a plain value. */
function outline(shape) {
  const alternatives = (shape.anyOf ?? shape.oneOf)?.map(outline)
  if (alternatives) return alternatives.every(Boolean) ? alternatives.join(' or ') : ''
  if (isDataSource(shape)) return 'DATA'
  if (shape.type === 'array') return `[${outline(shape.items) || '…'}]`
  const choices = shape.enum ?? (shape.const === undefined ? [] : [shape.const])
  if (!shape.properties) return choices.length <= MOST_CHOICES_SHOWN ? choices.join('|') : ''
  const fields = Object.entries(shape.properties).map(([name, field]) => {
    const key = shape.required?.includes(name) ? name : `${name}?`
    return outline(field) ? `${key}: ${outline(field)}` : key
  })
  return `{${fields.join(', ')}}`
}

const inputOf = ({ input }) =>
  typeof input === 'string'
    ? WHOLE_FILES[input]
    : `\`${outline(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }))}\``

export const callsReference = () =>
  Object.entries(PURPOSES).flatMap(([title, purposes]) => [
    `### ${title}`,
    Object.entries(purposes)
      .map(([name, purpose]) => `- **${name}** ${purpose} It takes ${inputOf(contract[name])}.`)
      .join('\n'),
  ])
