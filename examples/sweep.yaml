# Two models at three learning rates. Run it with "sweep", not "train".
name: model and learning rate
data: { path: builtin:example }
split: { folds: 2 }
train: { epochs: 10, batch: 16 }
sweep:
  stopPoor: true
  vary:
    model.name: [compact_cnn, mlp]
    train.lr: { from: 0.0001, to: 0.01, log: true, count: 3 }
