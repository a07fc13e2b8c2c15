// HTML and SVG in which every value is escaped unless it is markup itself.
export class Markup {
  constructor(readonly text: string) {}
}

type Piece = Markup | string | number | false | readonly Piece[]

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' }

function render(piece: Piece): string {
  if (piece instanceof Markup) return piece.text
  if (typeof piece === 'string') return piece.replace(/[&<>"']/g, (character) => ESCAPES[character])
  if (typeof piece === 'number') return String(Number(piece.toFixed(2)))
  return piece === false ? '' : piece.map(render).join('')
}

export const markup = (parts: TemplateStringsArray, ...pieces: Piece[]): Markup =>
  new Markup(parts.reduce((text, part, index) => text + render(pieces[index - 1]) + part))
