"""Installs and supervises what a deployment would otherwise have to provide."""
