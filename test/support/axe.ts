import { AxeBuilder } from '@axe-core/playwright'

/** What axe finds against WCAG 2.2 AA and its own best practices. Electron cannot open the page that its usual mode needs. */
export async function violationsOn(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ rules: { 'target-size': { enabled: true } } })
    .analyze()
  return violations.map(
    ({ id, nodes }) =>
      `${id}, ${nodes.length} times: ${nodes[0].html.slice(0, 160)} ${nodes[0].any.at(0)?.message ?? ''}`,
  )
}
