"""All model loading. Nothing heavy is imported until a model is first used."""

import os

# Both libraries read these on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
