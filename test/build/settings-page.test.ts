// docs/reference/settings.md is written from the schema. After a change to the schema: npm test -- node settings-page --update
import { join } from 'node:path'
import { format } from 'prettier'
import { expect, test } from 'vitest'
import { isOfNetworks } from '#shared/experiment/applies'
import { describeDefault, SETTINGS } from '#shared/experiment/settings'
import { formatCount } from '#shared/format'
import { ROOT } from '../support/setting'

const INTRODUCTION = `# Settings

An experiment is a YAML or JSON file with these keys; \`train.epochs\` stands for \`epochs\` in the section \`train\`.
Only \`data.path\` is required. An unknown key is refused, with the nearest right one. Relative paths start from the
file or, with \`--set\`, from where you stand. Keys with † are for networks only, and ask for one where no model is
named. This page is generated from \`shared/experiment/schema.ts\`.`

const rangeOf = ({ kind, minimum, maximum }) =>
  kind === 'integer' ? ` From ${minimum} to ${formatCount(maximum)}.` : ''

test('the settings page matches the schema', async () => {
  const rows = SETTINGS.map(
    (setting) =>
      `| \`${setting.key}\`${isOfNetworks(setting.key) ? ' †' : ''} | ${describeDefault(setting)} | ${setting.description}${rangeOf(setting)} |`,
  )
  const choices = SETTINGS.filter((setting) => setting.choices).map(({ key, choices }) =>
    [`## \`${key}\`\n`, ...Object.entries(choices).map(([name, meaning]) => `- \`${name}\`: ${meaning}`)].join('\n'),
  )
  const page = [INTRODUCTION, ['| Key | Default | Meaning |', '|-|-|-|', ...rows].join('\n'), ...choices].join('\n\n')
  await expect(await format(page, { parser: 'markdown' })).toMatchFileSnapshot(
    join(ROOT, 'docs', 'reference', 'settings.md'),
  )
})
