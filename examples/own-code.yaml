# The model, the loss and the hook of own-code.ts.
name: my own model
data: { path: 'builtin:example' }
split: { folds: 3 }
code: ./own-code.ts
train: { epochs: 12, batch: 16 }
