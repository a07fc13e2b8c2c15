# One fold for each of the ten synthetic subjects. The epoch is chosen by macro F1 on other subjects.
name: leave one subject out
data: { path: 'builtin:example' }
split: { by: leave-one-group-out, validation: 0.2 }
model: { name: mlp }
train: { epochs: 15, batch: 16, metric: f1 }
