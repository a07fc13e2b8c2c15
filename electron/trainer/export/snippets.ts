// The model card's snippets. No text of the user's goes into their code.
import type { Format } from './format'

export function snippetsFor(
  { python, javascript }: Format['snippets'],
  output: string,
  namesClass: boolean,
): Record<keyof Format['snippets'], string> {
  return {
    python: `import json

import numpy as np
${python.imports}

manifest = json.load(open("manifest.json", encoding="utf-8"))
signal = np.array(json.load(open("examples.json"))["signal"], np.float32)

${python.body(output)}
print(${namesClass ? '[manifest["classes"][index] for index in probabilities.argmax(1)]' : output})`,

    javascript: `import { readFileSync } from 'node:fs'
${javascript.imports}

const manifest = JSON.parse(readFileSync('manifest.json', 'utf8'))
const { signal } = JSON.parse(readFileSync('examples.json', 'utf8'))

${javascript.body(output)}
console.log(${namesClass ? 'probabilities.map((row) => manifest.classes[row.indexOf(Math.max(...row))])' : output})`,
  }
}
