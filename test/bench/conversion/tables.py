"""Writes a synthetic table to argv[1] as pandas would: argv[2] rows of a subject, a label and argv[3] values."""
import sys

import numpy as np
import pandas as pd

path, rows, width = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
values = np.random.default_rng(0).normal(size=(rows, width))
frame = pd.DataFrame(values, columns=[f't{point}' for point in range(width)])
frame.insert(0, 'label', np.array(['walk', 'run'])[np.arange(rows) % 2])
frame.insert(0, 'subject', np.arange(rows) * 20 // rows)
if path.endswith('.xlsx'):
    frame.round(4).to_excel(path, index=False, engine='openpyxl')
else:
    frame.to_parquet(path)
