"""A pytest suite that needs only DeepEval and pytest, and scores by the portal's own code."""

from evals.exports.suite.files import Suite, SuiteRubric
from evals.exports.suite.saving import as_zip, save

__all__ = ["Suite", "SuiteRubric", "as_zip", "save"]
