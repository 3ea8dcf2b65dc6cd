"""One answer against one key."""

from proofs.checking.answers.expected import Expected, typeset_form, verify_key
from proofs.checking.answers.judgement import Judgement, compare, equivalent, judge

__all__ = ["Expected", "Judgement", "compare", "equivalent", "judge", "typeset_form", "verify_key"]
