"""Gradient Descent Studio. The Python API is `gdstudio.api`."""

__version__ = "0.2.0"
