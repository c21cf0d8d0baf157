"""Rubrics and their examples as YAML."""

from evals.rubric_file.reading import parse
from evals.rubric_file.values import Example, Expectation, RubricFile, RubricFileError
from evals.rubric_file.writing import dump

__all__ = ["Example", "Expectation", "RubricFile", "RubricFileError", "dump", "parse"]
