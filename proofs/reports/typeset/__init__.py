"""LaTeX formulas as MathML for pages and as Unicode for terminals. Any text at all may be given."""

from proofs.reports.typeset.markup import marked_mathml, mathml, prose_html
from proofs.reports.typeset.plain import printable, readable, readable_prose

__all__ = ["marked_mathml", "mathml", "printable", "prose_html", "readable", "readable_prose"]
