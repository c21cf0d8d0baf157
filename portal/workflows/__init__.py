"""The few writes that span features."""
