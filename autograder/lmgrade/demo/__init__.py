"""A synthetic class, for trying the whole cycle and for benchmarks. None of its students is a real person."""

from lmgrade.demo.download import add_demo
from lmgrade.demo.students import Synthetic, synthetic_class

__all__ = ["Synthetic", "add_demo", "synthetic_class"]
