// A report's figures as files, numbered as the report numbers them.
import { svgFileOf } from '../../figures/svg'
import type { Contents } from '../contents'
import { oneLine } from '../words'
import { figuresOf } from '.'

export const CAPTIONS_FILE = 'captions.txt'
const LONGEST_NAME = 60

/** A figure's name may hold a user's text, of which only letters and digits get into the file's. */
function fileNameOf(name: string, place: number): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  return `${String(place + 1).padStart(2, '0')}-${Array.from(words.join('-')).slice(0, LONGEST_NAME).join('')}.svg`
}

export interface FigureFile {
  name: string
  caption: string
  text: string
}

export const figureFilesOf = (contents: Contents, millimetres: number): FigureFile[] =>
  figuresOf(contents).map((figure, place) => ({
    name: fileNameOf(figure.name, place),
    caption: oneLine(figure.caption),
    text: svgFileOf(figure, millimetres),
  }))

export const captionsOf = (files: readonly FigureFile[]): string =>
  files.map(({ name, caption }, place) => `Figure ${place + 1} (${name}). ${caption}\n`).join('\n')
