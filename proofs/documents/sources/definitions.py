r"""The commands that define macros. An environment `e` is kept as the two macros `\begin{e}` and `\end{e}`."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from proofs.documents.sources.blocks import Macro, Parameter
from proofs.documents.sources.tokens import Stream, spelled

Macros: TypeAlias = dict[str, Macro]

NO_VALUE = "-NoValue-"
FALSE = Macro(r"\flagfalse")
_MANDATORY = Parameter("mandatory")
_XPARSE = {
    "m": _MANDATORY,
    "o": Parameter("optional", NO_VALUE),
    "s": Parameter("star"),
    "g": Parameter("group", NO_VALUE),
    "d()": Parameter("parenthesised", NO_VALUE),
}


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = spelled(stream.optional() or []).strip()
    default = stream.optional()
    parameters = (_MANDATORY,) * (int(count) if re.fullmatch("[1-9]", count) else 0)
    return parameters if default is None else (Parameter("optional", spelled(default)), *parameters[1:])


def xparse_parameters(signature: str) -> tuple[Parameter, ...]:
    found = re.findall(r"O\s*\{((?:[^{}]|\{[^{}]*\})*)\}|([mosg]|d\(\))", signature)
    return tuple(_XPARSE[letter] if letter else Parameter("optional", default) for default, letter in found)


def _xparse_parameters(stream: Stream) -> tuple[Parameter, ...]:
    return xparse_parameters(stream.name())


def _body(stream: Stream) -> str:
    return spelled(stream.argument())


def _command(stream: Stream, known: Macros) -> Macros:
    name, parameters = stream.name(), _latex_parameters(stream)
    return {name: Macro(_body(stream), parameters)}


def _provided(stream: Stream, known: Macros) -> Macros:
    return {name: macro for name, macro in _command(stream, known).items() if name not in known}


def _document_command(stream: Stream, known: Macros) -> Macros:
    name, parameters = stream.name(), _xparse_parameters(stream)
    return {name: Macro(_body(stream), parameters)}


def _def(stream: Stream, known: Macros) -> Macros:
    name = stream.name()
    parameters: list[Parameter] = []
    while stream.pending and stream.pending[-1].text not in ("{", "}"):
        text = stream.pop().text
        if text[0] == "#":
            parameters.append(_MANDATORY)
        elif parameters and parameters[-1] == _MANDATORY and not text.isspace():
            parameters[-1] = Parameter("delimited", text)
        elif not text.isspace():
            parameters.append(Parameter("literal", text))
    return {name: Macro(_body(stream), tuple(parameters))}


def _let(stream: Stream, known: Macros) -> Macros:
    name = stream.name()
    stream.take("=")
    other = stream.name()
    return {name: known.get(other, Macro(rf"\noexpand{other}" if other.startswith("\\") else other))}


def _operator(stream: Stream, known: Macros) -> Macros:
    return {stream.name(): Macro(rf"\operatorname{{{_body(stream)}}}")}


def _paired_delimiter(stream: Stream, known: Macros) -> Macros:
    name, left, right = stream.name(), _body(stream), _body(stream)
    return {name: Macro(rf"\left{left} #3\right{right}", (Parameter("star"), Parameter("optional"), _MANDATORY))}


def _paired_delimiter_x(stream: Stream, known: Macros) -> Macros:
    name, parameters = stream.name(), _latex_parameters(stream)
    left, right = _body(stream), _body(stream)
    body = re.sub(r"#([1-7])", lambda found: f"#{int(found[1]) + 2}", _body(stream)).replace(r"\delimsize", "")
    return {name: Macro(rf"\left{left} {body}\right{right}", (Parameter("star"), Parameter("optional"), *parameters))}


def _environment(read: Callable[[Stream], tuple[Parameter, ...]], stream: Stream, known: Macros) -> Macros:
    name, parameters = stream.name(), read(stream)
    return {rf"\begin{{{name}}}": Macro(_body(stream), parameters), rf"\end{{{name}}}": Macro(_body(stream))}


def _theorem(stream: Stream, known: Macros) -> Macros:
    """It goes by its printed name, which says more than the author's abbreviation."""
    name, _, printed, _ = stream.name(), stream.optional(), stream.name(), stream.optional()
    return {rf"\newtheorem{{{name}}}": Macro(printed)}


def _flag(prefix: str, stream: Stream, known: Macros) -> Macros:
    name = prefix + stream.name()
    switches = {f"\\{name[3:]}{value}": Macro(rf"\def{name}{{\flag{value}}}") for value in ("true", "false")}
    return {name: FALSE, **switches}


def _set_flag(value: str, stream: Stream, known: Macros) -> Macros:
    name = stream.name()
    return {rf"\if{name}": Macro(r"\flagtrue") if (value or stream.name()).lower() == "true" else FALSE}


DEFINERS: dict[str, Callable[[Stream, Macros], Macros]] = {
    **dict.fromkeys([r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand", r"\newrobustcmd"], _command),
    **dict.fromkeys([rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare", "Provide")], _document_command),
    **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], _def),
    **dict.fromkeys([r"\let", r"\LetLtxMacro", r"\NewCommandCopy"], _let),
    r"\providecommand": _provided,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": _paired_delimiter_x,
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], partial(_environment, _latex_parameters)),
    r"\NewDocumentEnvironment": partial(_environment, _xparse_parameters),
    r"\newtheorem": _theorem,
    r"\newif": partial(_flag, ""),
    **dict.fromkeys([r"\newboolean", r"\provideboolean", r"\newbool", r"\newtoggle"], partial(_flag, r"\if")),
    **dict.fromkeys([r"\setboolean", r"\setbool", r"\settoggle"], partial(_set_flag, "")),
    **dict.fromkeys([r"\booltrue", r"\toggletrue"], partial(_set_flag, "true")),
    **dict.fromkeys([r"\boolfalse", r"\togglefalse"], partial(_set_flag, "false")),
}
