"""Stillroom: cited answers from private documents, by a model on the user's own machine."""

import os

# ONNX Runtime uploads telemetry from native code unless this is set before it loads.
# Every Stillroom process imports this module first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OTEL_INSTRUMENTATION_A2A_SDK_ENABLED"] = "false"
