"""The values that shared options take. Nothing heavy is imported, so a command can refuse others at once."""

PRECISIONS = ("auto", "fp32", "bf16", "fp16", "int8")
BACKENDS = ("auto", "torch", "openvino")
METRICS = ("error", "balanced")
ESTIMATORS = ("auto", "curve", "study")
FRAMINGS = ("auto", "whole", "crop")
PROBES = ("linear", "attention")
ORDERS = ("standard", "alternative")
