"""Commands that fit Turnmark into other tools: exports, EvalHub and MLflow."""
