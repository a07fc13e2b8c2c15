"""Logs one long series to MLflow on SQLite, in process, and reads it back both whole and as its own charts sample it."""

import json
import os
import random
import statistics
import sys
import time

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

import mlflow
from mlflow.entities import Metric
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

folder, points, per_call = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
store = SqlAlchemyStore(f"sqlite:///{folder}/mlflow.db", f"{folder}/artifacts")
run = store.create_run("0", "bench", 0, [], "bench").info.run_id
batches = [[Metric("loss", random.random(), step, step) for step in range(first, first + per_call)] for first in range(0, points, per_call)]


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


logging = timed(lambda: [store.log_batch(run, batch, [], []) for batch in batches])
reads = {
    "whole": lambda: store.get_metric_history(run, "loss"),
    "sampled": lambda: store.get_metric_history_bulk_interval([run], "loss", 320, None, None),
}
seconds = {name: statistics.median(timed(read) for _ in range(3)) for name, read in reads.items()}
print(json.dumps({"version": mlflow.__version__, "rate": points / logging, **seconds}))
