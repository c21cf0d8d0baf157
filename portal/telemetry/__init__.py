"""Traces from a bot's OpenTelemetry exporter, which wait encrypted until their session is idle."""
