# The model, the loss and the hook of own-code.ts.
name: my own model
data: { path: 'builtin:example' }
code: ./own-code.ts
train: { epochs: 20, batch: 16 }
