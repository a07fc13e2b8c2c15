# Five folds by subject on the built-in synthetic data, with the default model.
name: first run
data: { path: 'builtin:example' }
