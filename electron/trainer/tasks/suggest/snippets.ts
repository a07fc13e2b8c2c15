// The model card's snippets that generate a turn. No text of the user's goes into their code.
import type { Format } from '../../export/format'

export const generatingSnippets = (
  { python, javascript }: Format['snippets'],
  width: number,
  most: number,
): Record<keyof Format['snippets'], string> => ({
  python: `import json

import numpy as np
${python.imports}


${python.load}


words = json.load(open("vocabulary.json", encoding="utf-8"))
tokens = {word: token for token, word in enumerate(words) if token > 2}
turns = json.load(open("examples.json", encoding="utf-8"))["turns"]  # each a list of words
encoder, decoder = load("encoder"), load("decoder")

state = np.zeros((1, ${width}), np.float32)
for turn in [[], *turns]:
    for token in [tokens.get(word, 0) for word in turn] + [1]:
        inputs = {"encoderToken": np.float32([token]), "encoderState": state}
        state, start = encoder(inputs, ["nextEncoderState", "decoderStart"])

answer, state, token = [], start, 1
while len(answer) < ${most}:
    inputs = {"decoderToken": np.float32([token]), "decoderState": state}
    state, logs = decoder(inputs, ["nextDecoderState", "logProbabilities"])
    allowed = ([1] if answer else []) + list(range(3, len(words)))
    token = allowed[logs[0, allowed].argmax()]
    if token == 1:
        break
    answer.append(words[token])
print(" ".join(answer))`,

  javascript: `import { readFileSync } from 'node:fs'
${javascript.imports}

const tensors = (inputs, make) => Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, make(input)]))

${javascript.load}

const words = JSON.parse(readFileSync('vocabulary.json', 'utf8'))
const { turns } = JSON.parse(readFileSync('examples.json', 'utf8')) // each a list of words
const [encoder, decoder] = [await load('encoder'), await load('decoder')]
const one = (token) => ({ values: Float32Array.of(token), shape: [1] })
const row = (values) => ({ values, shape: [1, values.length] })

let [state, start] = [new Float32Array(${width})]
for (const turn of [[], ...turns]) {
  for (const token of [...turn.map((word) => Math.max(0, words.indexOf(word, 3))), 1]) {
    ;[state, start] = await encoder({ encoderToken: one(token), encoderState: row(state) }, ['nextEncoderState', 'decoderStart'])
  }
}

const answer = []
for (let [token, own, logs] = [1, start]; answer.length < ${most}; answer.push(words[token])) {
  ;[own, logs] = await decoder({ decoderToken: one(token), decoderState: row(own) }, ['nextDecoderState', 'logProbabilities'])
  const allowed = [...words.keys()].filter((other) => other > 2 || (other === 1 && answer.length > 0))
  token = allowed.reduce((best, other) => (logs[other] > logs[best] ? other : best))
  if (token === 1) break
}
console.log(answer.join(' '))`,
})
