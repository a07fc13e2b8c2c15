"""Times eager PyTorch's training steps, with fused Adam, and prints the mean step and the peak memory as JSON."""

import json
import random
import resource
import sys
import time
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "oracles"))
warnings.filterwarnings("ignore", message="Using padding='same'")

import torch
from torch.nn import functional as F
from torch_hred import Hred, read_conversations
from torch_layouts import channels_last
from torch_models import MODELS
from torch_unets import Unet

job = json.loads(sys.argv[1])
torch.set_num_threads(job["threads"])
if job.get("device") == "cuda":
    torch.backends.cudnn.benchmark = True
    torch.set_default_device("cuda")
name, batch, classes = job["model"], job.get("batch"), job.get("classes")


def laid_out(model, samples):
    return channels_last(model, samples) if job.get("isLast") else (model, samples)


def classifier():
    if name in MODELS:
        model = MODELS[name](*job["shape"], classes)
    else:
        from torch_zoo import ZOO

        model = ZOO[name](job["shape"], classes)
    model, signals = laid_out(model, torch.randn(job["samples"], *job["shape"]))
    labels = torch.randint(classes, (job["samples"],))

    def loss():
        rows = torch.randperm(job["samples"])[:batch]
        return F.cross_entropy(model(signals[rows]), labels[rows])

    return model, loss


def segmenter():
    model, patches = laid_out(Unet(name, 1, classes, job["widths"], job["order"]), torch.randn(batch, *job["shape"]))
    labels = torch.randint(classes, (batch, *job["shape"][1:]))

    def loss():
        logits, target = model(patches), F.one_hot(labels, classes).movedim(-1, 1).float()
        output, axes = logits.softmax(1), (0, 2, 3, 4)
        return F.cross_entropy(logits, labels) + 1 - (2 * (output * target).sum(axes) / (output + target).sum(axes)).mean()

    return model, loss


def suggester():
    conversations, words = read_conversations(job["path"])
    model = Hred(words, job.get("isBuiltIn"))
    return model, lambda: model(random.sample(conversations, batch))


def training_step():
    model, loss_of_batch = {"classify": classifier, "segment": segmenter, "suggest": suggester}[job["task"]]()
    optimizer = torch.optim.Adam(model.parameters(), lr=job["lr"], fused=True)

    def step():
        optimizer.zero_grad()
        loss = loss_of_batch()
        loss.backward()
        if job["task"] == "suggest":
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        loss.item()

    return step


def matrix_product():
    square = torch.randn(job["side"], job["side"])
    return lambda: square @ square


step = matrix_product() if name == "product" else training_step()
for _ in range(job["warmUp"]):
    step()
start, steps = time.perf_counter(), 0
while (spent := time.perf_counter() - start) < job["seconds"]:
    step()
    steps += 1
peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps({"version": torch.__version__, "seconds": spent / steps, "bytes": peak}))
