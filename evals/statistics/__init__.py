"""Sampling, intervals and agreement."""
