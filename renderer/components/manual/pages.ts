// The manual's files, built into the window so that Help needs no network. They go by their paths in the project.
import { lexer, type MarkedToken } from 'marked'

const ROOT = '../../../'
const inProject = (files: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(files).map(([path, content]) => [path.slice(ROOT.length), content]))

const TEXTS = inProject(
  import.meta.glob<string>(
    [
      '../../../docs/**/*.md',
      '../../../{README,CHANGELOG}.md',
      '../../../LICENSE',
      '../../../examples/*.{yaml,ts,py}',
      '../../../types/*.ts',
    ],
    { query: '?raw', import: 'default', eager: true },
  ),
)
const PICTURES = inProject(
  import.meta.glob<string>('../../../docs/pictures/*.png', { query: '?url', import: 'default', eager: true }),
)

export const INDEX = 'docs/README.md'
export const FILES = [...TEXTS.keys()]

export function addressOf(file: string): string {
  if (file === INDEX) return '/manual'
  return `/manual/${/^docs\/(.*)\.md$/.exec(file)?.[1] ?? `project/${file}`}`
}

export const fileAt = (address: string): string | undefined => FILES.find((file) => addressOf(file) === address)

/** A file that is not Markdown is shown as code, under its name. */
export function tokensOf(file: string): MarkedToken[] {
  const text = TEXTS.get(file) ?? ''
  return lexer(file.endsWith('.md') ? text : `# \`${file}\`\n\n~~~~\n${text}~~~~`) as MarkedToken[]
}

function resolve(href: string, from: string): { file: string; hash: string } {
  const { pathname, hash } = new URL(href, `file:///${from}`)
  return { file: decodeURIComponent(pathname.slice(1)), hash: decodeURIComponent(hash) }
}

/** Undefined for a link that leads out of the manual. */
export function targetOf(href: string, from: string): { path: string; hash: string } | undefined {
  const { file, hash } = resolve(href, from)
  return TEXTS.has(file) && !URL.canParse(href) ? { path: addressOf(file), hash } : undefined
}

export const pictureOf = (href: string, from: string): string | undefined => PICTURES.get(resolve(href, from).file)
