"""Muted in other libraries' pipelines, one module for each."""
