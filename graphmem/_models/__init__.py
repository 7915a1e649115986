"""All model loading. Nothing heavy is imported until a model is first used."""
