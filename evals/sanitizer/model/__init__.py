"""The name model: fetched from the hub, turned into an ONNX graph once, and run on one thread."""

import os

# The libraries read these when they are first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_XET"] = "1"  # Its threads would be missing from a forked worker.
os.environ["TOKENIZERS_PARALLELISM"] = "false"
