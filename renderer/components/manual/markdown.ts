// A page as elements, so that nothing is ever parsed as HTML and its links go through the router.
import type { MarkedToken, Token, Tokens } from 'marked'
import { h, type VNode, type VNodeChild } from 'vue'
import { RouterLink } from 'vue-router'
import { anchorMaker } from '#shared/manual/anchors'
import { plainText } from './outline'
import { pictureOf, targetOf, tokensOf } from './pages'

export function drawPage(file: string): VNodeChild[] {
  const anchorOf = anchorMaker()
  const inside = ({ tokens = [] }: { tokens?: Token[] }): VNodeChild[] => tokens.map(draw)

  function drawLink(link: Tokens.Link): VNodeChild {
    const to = targetOf(link.href, file)
    if (to) return h(RouterLink, { to }, () => inside(link))
    // The window cannot leave the app, so an address on the web is there to be copied.
    return URL.canParse(link.href) && link.text !== link.href ? [...inside(link), ` (${link.href})`] : inside(link)
  }

  function drawTable({ header, rows }: Tokens.Table): VNode {
    const heads = header.map((cell) => h(cell.text ? 'th' : 'td', inside(cell)))
    const drawRow = (row: Tokens.TableCell[]): VNode =>
      h(
        'tr',
        row.map((cell) => h('td', inside(cell))),
      )
    return h('table', [h('thead', h('tr', heads)), h('tbody', rows.map(drawRow))])
  }

  function draw(given: Token): VNodeChild {
    const token = given as MarkedToken
    switch (token.type) {
      case 'heading':
        return h(`h${token.depth}`, { id: anchorOf(plainText(token)), tabindex: -1 }, inside(token))
      case 'paragraph':
        return h('p', inside(token))
      case 'list':
        return h(token.ordered ? 'ol' : 'ul', { start: token.start || undefined }, token.items.map(draw))
      case 'list_item':
        return h('li', inside(token))
      case 'blockquote':
      case 'strong':
      case 'em':
        return h(token.type, inside(token))
      case 'code':
        return h('pre', token.text)
      case 'codespan':
        return h('code', token.text)
      case 'table':
        return drawTable(token)
      case 'link':
        return drawLink(token)
      case 'image':
        return h('img', { src: pictureOf(token.href, file), alt: token.text })
      default:
        return 'tokens' in token && token.tokens ? inside(token) : plainText(token)
    }
  }

  return tokensOf(file).map(draw)
}
