"""What TensorBoard's own reader finds under a folder. As a script, prints it as JSON."""

import json
import math
import sys

from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.util.tensor_util import make_ndarray


def scalars_in(folder):
    """{"folder/tag": [[step, value], ...]}, with a value that is not finite as text."""
    reader = EventMultiplexer(tensor_size_guidance={"scalars": 0}, purge_orphaned_data=False)
    reader.AddRunsFromDirectory(str(folder)).Reload()
    plain = lambda value: value if math.isfinite(value) else json.dumps(value)
    return {
        ("" if run == "." else run + "/") + tag: [[event.step, plain(make_ndarray(event.tensor_proto).item())] for event in reader.Tensors(run, tag)]
        for run, tags in reader.PluginRunToTagToContent("scalars").items()
        for tag in tags
    }


if __name__ == "__main__":
    print(json.dumps(scalars_in(sys.argv[1])))
