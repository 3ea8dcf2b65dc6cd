"""The trusted core, and the only maker of a Theorem."""

from proofs.kernel.theorem import Theorem

__all__ = ["Theorem"]
