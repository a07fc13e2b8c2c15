"""Writes tables.json.gz: synthetic files from pyarrow, pandas and openpyxl, with the cells that those read back."""
import base64
import datetime as dt
import decimal
import gzip
import io
import json
import pathlib

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 24
rng = np.random.default_rng(0)
files = {}


def cell(value):
    """Numbers that a double holds stay numbers."""
    if value is None or value != value:
        return ''
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, int):
        return value if abs(value) < 2**53 else str(value)
    if isinstance(value, (float, decimal.Decimal)):
        return float(value)
    if isinstance(value, (dt.datetime, dt.time)):
        text = value.replace(tzinfo=None).isoformat().replace('T', ' ')
        return text.rstrip('0') if '.' in text else text
    return value.decode() if isinstance(value, bytes) else str(value)


def keep(name, out, rows=None):
    files[name] = {'bytes': base64.b64encode(out.getvalue()).decode(), 'rows': rows}


def parquet(name, table, **options):
    out = io.BytesIO()
    pq.write_table(table, out, **{'store_schema': False, 'write_statistics': False, **options})
    back = pq.read_table(out)
    is_flat = not any(pa.types.is_nested(field.type) for field in back.schema)
    rows = [back.column_names] + [[cell(value) for value in row.values()] for row in back.to_pylist()]
    keep(f'{name}.parquet', out, rows if is_flat else None)


def gaps(values, kind=None):
    return pa.array([None if row % 5 == 3 else value for row, value in enumerate(values)], kind)


labels = ['walk', 'läuft'] * (ROWS // 2)
plain = pa.table({
    'label': labels,
    't0': rng.normal(size=ROWS).round(1),
    't1': gaps(rng.normal(size=ROWS), pa.float32()),
    't2': gaps(rng.integers(-10**6, 10**6, ROWS).tolist(), pa.int32()),
    't3': rng.integers(-10**12, 10**12, ROWS),
})
for codec in ['none', 'snappy', 'gzip', 'brotli', 'zstd', 'lz4']:
    parquet(codec, plain, compression=codec, row_group_size=16)
small_pages = {'data_page_size': 16, 'write_batch_size': 5}
parquet('second-version', plain, data_page_version='2.0', compression='zstd', **small_pages)
parquet('dictionary-overflows', plain, dictionary_pagesize_limit=16, **small_pages)
parquet('checksums', plain, write_page_checksum=True, use_dictionary=False, compression='none')
for name, encoding in [('delta', 'DELTA_BYTE_ARRAY'), ('delta-lengths', 'DELTA_LENGTH_BYTE_ARRAY')]:
    encodings = {'label': encoding, 't0': 'BYTE_STREAM_SPLIT', 't1': 'BYTE_STREAM_SPLIT',
                 't2': 'DELTA_BINARY_PACKED', 't3': 'DELTA_BINARY_PACKED'}
    parquet(name, plain, use_dictionary=False, column_encoding=encodings, compression='none')

moments = [dt.datetime(1969, 12, 31, 23, 59, 58) + dt.timedelta(milliseconds=250 * row) for row in range(ROWS)]
typed = pa.table({
    'label': pa.array(labels).dictionary_encode(),
    'id': [2**60 + row for row in range(ROWS)],
    'u64': pa.array([2**64 - 1 - row for row in range(ROWS)], pa.uint64()),
    'u32': pa.array([2**32 - 1 - row for row in range(ROWS)], pa.uint32()),
    'i8': gaps(range(-12, 12), pa.int8()),
    'half': pa.array(np.arange(ROWS, dtype='float16') / 8),
    'flag': gaps([row % 3 == 0 for row in range(ROWS)]),
    'price': gaps([decimal.Decimal(row - 9) / 8 for row in range(ROWS)], pa.decimal128(9, 3)),
    'bytes': [label.encode() for label in labels],
    'nothing': pa.nulls(ROWS),
    'day': [dt.date(1947, 1, 8 + row) for row in range(ROWS)],
    'clock': [moment.time() for moment in moments],
    'ms': pa.array(moments, pa.timestamp('ms', 'UTC')),
    'ns': gaps(moments, pa.timestamp('ns')),
})
parquet('types', typed, compression='none')
parquet('old-types', typed, use_deprecated_int96_timestamps=True, store_decimal_as_integer=True,
        data_page_version='2.0', compression='none')

series = np.arange(ROWS * 6, dtype='float32').reshape(ROWS, 6) ** 2
parquet('lists', pa.table({'label': labels, 'gain': rng.normal(size=ROWS), 'x': list(series),
                           'y': pa.array(list(-series), pa.list_(pa.float32(), 6))}),
        row_group_size=10, compression='none', **small_pages)
parquet('lists-of-lists', pa.table({'label': labels, 'eeg': series.reshape(ROWS, 2, 3).tolist()}), compression='none')
parquet('ragged', pa.table({'label': labels, 'age': range(ROWS), 'x': [row[:3 + at % 3] for at, row in enumerate(series)]}))
parquet('late-null', pa.table({'label': labels, 'x': series.tolist()[:-1] + [[1, None, 3, 4, 5, 6]]}), row_group_size=8)
parquet('sets-and-structs', pa.table({
    'labels': [[['AF'], ['AF', 'PVC'], []][row % 3] for row in range(ROWS)],
    'acc': [{'t0': float(row[0]), 't1': float(row[1])} for row in series],
}), compression='none')

frame = pd.DataFrame(series[:, :3], columns=['t0', 't1', 't2']).assign(label=labels)
for name, index in {
    'shuffled-index': pd.Index(rng.permutation(ROWS) * 3),
    'named-index': pd.Index(rng.normal(size=ROWS), name='depth'),
    'subject-index': pd.MultiIndex.from_product([['S1', 'S2', 'S3'], range(8)], names=['subject', 'trial']),
    'time-index': pd.date_range('2024-03-01', periods=ROWS, freq='250ms'),
    'range-index': pd.RangeIndex(0, 250 * ROWS, 250, name='time_ms'),
}.items():
    out = io.BytesIO()
    frame.set_index(index).to_parquet(out)
    keep(f'{name}.parquet', out)
    if name in ('shuffled-index', 'subject-index', 'time-index'):
        out = io.BytesIO()
        frame.set_index(index).to_excel(out, engine='openpyxl', startrow=2, startcol=1)
        keep(f'{name}.xlsx', out)

for system in [1900, 1904]:
    book = openpyxl.Workbook()
    if system == 1904:
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active.append(['stamp', 'clock', 'count', 'text'])
    for row, moment in enumerate(moments[:5] + [dt.datetime(2024, 2, 29, 1, 2, 3)]):
        book.active.append([moment, moment.time(), row / 3, f'a & <b> {row}'])
    out = io.BytesIO()
    book.save(out)
    keep(f'dates-{system}.xlsx', out, [[cell(value) for value in row] for row in openpyxl.load_workbook(out).active.values])

book = openpyxl.Workbook()
for row in [['label', 't0', 't1'], ['a', 1, '=B2*2']]:
    book.active.append(row)
out = io.BytesIO()
book.save(out)
keep('no-value.xlsx', out)

pathlib.Path(__file__).with_suffix('.json.gz').write_bytes(gzip.compress(json.dumps(files).encode(), mtime=0))
