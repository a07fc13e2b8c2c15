"""Prints, as JSON, what the Python snippet of each export's own model card gives: as it stands, and in batches of 1 and 7."""
import contextlib
import io
import json
import os
import re
import sys

import onnx

results = {}
for folder, inputs in json.load(open(sys.argv[1])):
    os.chdir(folder)
    if os.path.exists("model.onnx"):
        onnx.checker.check_model("model.onnx", full_check=True)
    snippet = re.search(r"```python\n(.*?)```", open("README.md", encoding="utf-8").read(), re.S).group(1)
    examples = open("examples.json").read()

    def run(text):
        open("examples.json", "w").write(text)
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec(snippet, names)
        return names[json.load(open("manifest.json", encoding="utf-8"))["output"]["name"]].ravel().tolist()

    signal = json.load(open(inputs))
    results[folder] = [run(json.dumps({"signal": signal[:size]})) for size in (1, 7)] + [run(examples)]
print(json.dumps(results))
