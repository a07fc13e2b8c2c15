# Dropout, AdamW under a cosine schedule, early stopping by macro F1, and histograms in the Run view.
name: full control
data: { path: 'builtin:example' }
split: { folds: 3 }
model: { name: fcn, dropout: 0.2 }
train: { epochs: 12, batch: 16, optimizer: adamw, clip: 1, metric: f1, patience: 4 }
schedule: { name: cosine, warmup: 2 epochs }
checkpoints: { every: 4 epochs, keep: 3 }
diagnostics: { every: 1 epoch }
