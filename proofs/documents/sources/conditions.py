r"""The value of the tests of `\ifthenelse`, etoolbox and xstring. One that cannot be worked out holds."""

import re
from collections.abc import Mapping

from proofs.documents.sources.blocks import Macro
from proofs.documents.sources.definitions import FALSE
from proofs.documents.sources.omissions import SOLUTION

# For each command, its test as `\ifthenelse` would write it.
TESTS = {
    r"\ifthenelse": "#1",
    **dict.fromkeys([r"\iftoggle", r"\ifbool"], r"\boolean{#1}"),
    **dict.fromkeys([r"\nottoggle", r"\notbool"], r"\not\boolean{#1}"),
    **dict.fromkeys([r"\ifstrempty", r"\ifblank", r"\ifdefempty"], r"\isempty{#1}"),
    **dict.fromkeys([r"\ifstrequal", r"\ifdefstring", r"\IfStrEq", r"\IfEq", r"\ifnumequal"], r"\equal{#1}{#2}"),
    r"\ifundef": r"\isundefined{#1}",
    r"\ifdef": r"\not\isundefined{#1}",
}
_TEST = re.compile(
    r"(?P<no>\\(?:not|NOT)\s*)?(?:\\equal\s*\{(?P<left>.*?)\}\s*\{(?P<right>[^{}]*)\}"
    r"|\\(?P<test>isempty|boolean|isundefined)\s*\{(?P<subject>.*)\}|(?P<first>\\?\w+)\s*=\s*(?P<second>\d+))",
    re.DOTALL,
)


def value(written: str, macros: Mapping[str, Macro]) -> str:
    macro = macros.get(written.strip())
    return (macro.body if macro and not macro.parameters else written).strip()


def holds(test: str, macros: Mapping[str, Macro]) -> bool:
    found = _TEST.fullmatch(test[:2000])
    if not found or re.search(r"\\(?:and|or|AND|OR)\b", test):
        return True
    subject = (found["subject"] or "").strip()
    match found["test"]:
        case "isempty":
            result = not value(subject, macros)
        case "isundefined":
            result = subject not in macros
        case "boolean":
            result = bool(SOLUTION.match(subject)) or macros.get(rf"\if{subject}") != FALSE
        case _:
            left, right = (found["first"], found["second"]) if found["first"] else (found["left"], found["right"])
            result = value(left, macros) == value(right, macros)
    return result != bool(found["no"])
