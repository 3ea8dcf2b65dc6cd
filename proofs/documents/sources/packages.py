"""The commands of well-known packages, in plain LaTeX. An author's own definition always comes first."""

from functools import cache

from proofs.documents.sources.blocks import Macro
from proofs.documents.sources.definitions import xparse_parameters

_ORDER = r"\IfValueT{#2}{^{#2}}"
_UNIT = r"\ifstrequal{#UNIT}{\percent}{\%}{\ifstrequal{#UNIT}{\%}{\%}{\,\mathrm{#UNIT}}}"


def _derivative(d: str) -> str:
    """With one argument it is an operator, with two a derivative, and with three a mixed one."""
    mixed = rf"\frac{{{d}^2 #3}}{{{d} #4 {d} #5}}"
    plain = rf"\frac{{{d}{_ORDER} #3}}{{{d} #4{_ORDER}}}"
    return rf"\IfValueTF{{#5}}{{{mixed}}}{{\IfValueTF{{#4}}{{{plain}}}{{\frac{{{d}{_ORDER}}}{{{d} #3{_ORDER}}}}}}}"


def _between(left: str, right: str) -> tuple[str, str]:
    return "sm", rf"\left{left} #2\right{right}"


def _matrix(kind: str) -> str:
    return rf"\begin{{{kind}matrix}}#1\end{{{kind}matrix}}"


# For each package, the names of commands, then their arguments in the letters of xparse, and their meaning.
# Those under "" mean the same wherever they are met, so they are known even if the preamble is not at hand.
_COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "": {
        "dv odv derivative": ("somgg", _derivative(r"\mathrm{d}")),
        "pdv pderivative partialderivative": ("somgg", _derivative(r"\partial")),
        "dif": ("", r"\mathrm{d}"),
        "SI": ("omom", r"\num{#2}" + _UNIT.replace("UNIT", "4")),
        "si": ("og", r"\IfValueTF{#2}{" + _UNIT.replace("UNIT", "2") + r"}{\noexpand\si}"),
        "num": ("o", r"\noexpand\num"),
        "qty": ("og", r"\IfValueTF{#2}{\quantityof{#2}}{\IfValueT{#1}{[#1]}}"),
        "quantityof": ("mg", r"\IfValueTF{#2}{\SI{#1}{#2}}{\left\{#1\right\}}"),
        "prescript": ("mmm", r"{}\ifblank{#1}{}{^{#1}}\ifblank{#2}{}{_{#2}}#3"),
        "cancelto": ("mm", r"\cancel{#2}"),
        "xcancel": ("", r"\cancel"),
        "mathpalette": ("mm", "#1{}{#2}"),
        "mathchoice": ("mmmm", "{#1}"),
        "mathnormal": ("", ""),
        "overbracket": ("oo", r"\overbrace"),
        "underbracket": ("oo", r"\underbrace"),
        "vcentcolon ordinarycolon": ("", ":"),
        "eqqcolon": ("", "=:"),
        "xlongequal": ("om", r"\overset{#2}{=}"),
        **{name.capitalize(): ("", "\\" + name) for name in ["hat", "bar", "tilde", "vec", "dot"]},
        **{"var" + name: ("", "\\" + name) for name in ["Gamma", "Theta", "Lambda", "Pi", "Phi", "Psi", "Omega"]},
        **{"up" + name: ("", "\\" + name) for name in ["alpha", "beta", "theta", "lambda", "mu", "pi", "sigma"]},
    },
    "physics": {
        "dd differential": ("o", r"\mathrm{d}\IfValueT{#1}{^{#1}}"),
        "abs absolutevalue vqty": _between("|", "|"),
        "norm": _between(r"\|", r"\|"),
        "pqty": _between("(", ")"),
        "bqty": _between("[", "]"),
        "Bqty": _between(r"\{", r"\}"),
        "eval evaluated": ("sg", r"\IfValueTF{#2}{\left. #2\right|}{\noexpand\eval}"),
        "ev expval": _between(r"\langle", r"\rangle"),
        "ip innerproduct braket": ("smg", r"\left\langle #2, \IfValueTF{#3}{#3}{#2}\right\rangle"),
        "vb vectorbold va vectorarrow": ("sm", r"\mathbf{#2}"),
        "vu vectorunit": ("sm", r"\hat{\mathbf{#2}}"),
        "vdot dotproduct": ("", r"\cdot"),
        "gradient": ("", r"\nabla"),
        "order": ("sm", r"O\left(#2\right)"),
        "flatfrac": ("mm", r"\frac{#1}{#2}"),
        "mqty": ("d()og", rf"\IfValueTF{{#1}}{{{_matrix('p')}}}{{\IfValueTF{{#2}}{{\bmqty{{#2}}}}{{\pmqty{{#3}}}}}}"),
        "pmqty": ("m", _matrix("p")),
        "bmqty": ("m", _matrix("b")),
        "vmqty mdet": ("m", _matrix("v")),
        "qq qqtext": ("sm", r"\quad\text{#2}\quad"),
        "qc qcomma": ("", r",\quad"),
        **{"q" + word: ("s", rf"\quad\text{{{word}}}\quad") for word in ["if", "then", "and", "or", "for", "since"]},
    },
    "siunitx": {
        "unit": ("om", _UNIT.replace("UNIT", "2")),
        "metre meter": ("", "m"),
        "gram": ("", "g"),
        "second": ("", "s"),
        "kilo": ("", "k"),
        "kilogram": ("", "kg"),
        "centi": ("", "c"),
        "squared": ("", "^2"),
    },
    "esdiff": {"diff": ("somgg", _derivative(r"\mathrm{d}")), "diffp": ("somgg", _derivative(r"\partial"))},
    "commath": {"od": ("somgg", _derivative(r"\mathrm{d}")), "pd": ("somgg", _derivative(r"\partial"))},
    "esvect": {"vv": ("", r"\vec")},
}


@cache
def commands_of(package: str) -> dict[str, Macro]:
    return {
        "\\" + name: Macro(body, xparse_parameters(signature))
        for names, (signature, body) in _COMMANDS.get(package, {}).items()
        for name in names.split()
    }
