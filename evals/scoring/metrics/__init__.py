"""DeepEval's built-in metrics. Of these modules, only `prompts` can be used without loading it."""
