"""Lower and upper bounds, as pure mathematics. Each refuses parameters outside its hypotheses."""

from . import noisy
from .rate import Rate

__all__ = ["Rate", "noisy"]
