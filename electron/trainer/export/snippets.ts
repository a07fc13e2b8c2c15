// The model card's snippets. No text of the user's goes into their code.
import type { Format } from './format'

type Code = Record<keyof Format['snippets'], string>

const LIKELIEST: Code = {
  python: 'print([manifest["classes"][index] for index in probabilities.argmax(1)])',
  javascript: 'console.log(probabilities.map((row) => manifest.classes[row.indexOf(Math.max(...row))]))',
}

/** The positive class wins from its threshold on, and loses below it. */
const BY_THRESHOLD: Code = {
  python: `positive = manifest["classes"].index(manifest["decision"]["positive"])
scores = np.array(probabilities)
scores[:, positive] = np.where(scores[:, positive] >= manifest["decision"]["threshold"], 2, -1)
print([manifest["classes"][index] for index in scores.argmax(1)])`,
  javascript: `const positive = manifest.classes.indexOf(manifest.decision.positive)
const scores = probabilities.map((row) => row.with(positive, row[positive] >= manifest.decision.threshold ? 2 : -1))
console.log(scores.map((row) => manifest.classes[row.indexOf(Math.max(...row))]))`,
}

export function snippetsFor(
  { python, javascript }: Format['snippets'],
  output: string,
  printed: 'output' | 'likeliest' | 'by threshold',
): Code {
  const ending = {
    output: { python: `print(${output})`, javascript: `console.log(${output})` },
    likeliest: LIKELIEST,
    'by threshold': BY_THRESHOLD,
  }[printed]
  return {
    python: `import json

import numpy as np
${python.imports}

manifest = json.load(open("manifest.json", encoding="utf-8"))
signal = np.array(json.load(open("examples.json"))["signal"], np.float32)

${python.body(output)}
${ending.python}`,

    javascript: `import { readFileSync } from 'node:fs'
${javascript.imports}

const manifest = JSON.parse(readFileSync('manifest.json', 'utf8'))
const { signal } = JSON.parse(readFileSync('examples.json', 'utf8'))

${javascript.body(output)}
${ending.javascript}`,
  }
}
