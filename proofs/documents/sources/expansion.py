"""Macros and conditionals, expanded as TeX would, within limits."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from proofs.documents.sources.blocks import Macro, Parameter
from proofs.documents.sources.definitions import DEFINERS, NO_VALUE
from proofs.documents.sources.places import Source
from proofs.documents.sources.tokens import Stream, Token, spelled, split

MAX_EXPANSION = 200_000  # tokens made by one call in the author's text
_COST_OF_A_CALL = 20

ENDLESS = r"\endless "  # followed by a name, it stands for the call of a macro that does not finish

# A style may redefine how these look, but they still mean the same.
_STRUCTURE = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|frametitle|item|begin|end|input|include|label|par|[\[\]()\\])"
    r"|\\(?:begin|end)\{(?:document|frame|itemize|enumerate|equation|align|proof|cases|[pbv]?matrix|array)\*?\}"
)
_CONDITIONAL = re.compile(r"\\(?:if(?!f$|thenelse$|toggle$|bool$|str|def$|undef$|blank$)[a-zA-Z@]*|flag(?:true|false))")
_split = lru_cache(maxsize=4096)(split)


class Expander(Stream):
    def __init__(self, macros: Mapping[str, Macro]) -> None:
        super().__init__()
        self.macros = dict(macros)
        self.in_formula = False
        self.in_preamble = False
        self._shadowed: list[dict[str, Macro]] = []  # for each open environment, what it has redefined
        self._skips_else: list[bool] = []  # for each open conditional
        self._spent: Counter[tuple[Source, int]] = Counter()
        self._callers: dict[tuple[Source, int], str] = {}
        self._endless: set[str] = set()

    def next(self) -> Token | None:
        """The next token that is neither a macro, a definition nor a conditional."""
        while self.pending:
            token = self.pop()
            text = token.text
            if text[0] != "\\":
                return token
            if text in self.macros:
                self.call(text, token)
            elif text in DEFINERS:
                self.take("*")
                self._define(DEFINERS[text](self, self.macros))
            elif text == r"\noexpand" and self.pending:
                return self.pop()
            elif not (self._choose(text) or self._branch(text)):
                return token
        return None

    def enter(self) -> None:
        self._shadowed.append({})

    def leave(self) -> None:
        if self._shadowed:
            self.macros.update(self._shadowed.pop())

    def _define(self, macros: Mapping[str, Macro]) -> None:
        for name, macro in macros.items():
            if name.startswith("\\") and not _STRUCTURE.fullmatch(name) and name not in DEFINERS:
                if self._shadowed and name in self.macros:
                    self._shadowed[-1].setdefault(name, self.macros[name])
                self.macros[name] = macro
                self._endless.discard(name)

    def call(self, name: str, token: Token) -> None:
        macro, region = self.macros[name], token.region
        site = (region.source, region.start)
        caller = self._callers.setdefault(site, name)
        values = [(parameter, self._read(parameter)) for parameter in macro.parameters]
        if macro.parameters and self.last:
            region |= self.last.region
        arguments = [
            [Token(text, region) for text in _split(value)] if isinstance(value, str) else value
            for parameter, value in values
            if parameter.kind != "literal"
        ]
        made: list[Token] = []
        for text in _split(macro.body):
            if text.startswith("##"):
                made.append(Token(text[1:], region))
            elif text[0] == "#" and text[1:].isdecimal() and 1 <= int(text[1:]) <= len(arguments):
                made += arguments[int(text[1:]) - 1] if len(made) <= MAX_EXPANSION else []
            else:
                made.append(Token(text, region))
        self._spent[site] += _COST_OF_A_CALL + len(made)
        if self._spent[site] > MAX_EXPANSION or name in self._endless:
            self._endless.add(caller)
            while self.pending and self.pending[-1].made and self.pending[-1].region.start == region.start:
                self.pending.pop()
            made = [Token(ENDLESS + caller, region)]
        self.push(made)

    def _read(self, parameter: Parameter) -> list[Token] | str:
        match parameter.kind:
            case "optional":
                given = self.optional()
                return parameter.text if given is None else given
            case "star":
                return r"\BooleanTrue" if self.take("*") else r"\BooleanFalse"
            case "delimited":
                return self.until(parameter.text) or []
            case "literal":
                self.take(parameter.text)
                return []
        return self.argument()

    def _choose(self, command: str) -> bool:
        """Carry out a command that keeps one of two arguments."""
        if command in (r"\@ifnextchar", r"\@ifstar"):
            wanted = "*" if command == r"\@ifstar" else self.name()
            yes, no = self.argument(), self.argument()
            self.push(yes if (self.take("*") if command == r"\@ifstar" else self.peek() == wanted) else no)
        elif test := re.fullmatch(r"\\If(Boolean|NoValue|Value)(TF|T|F)", command):
            value = self.name()
            holds = {"Boolean": value == r"\BooleanTrue", "NoValue": value == NO_VALUE, "Value": value != NO_VALUE}
            branches = {letter: self.argument() for letter in test[2]}
            self.push(branches.get("T" if holds[test[1]] else "F", []))
        elif command in (r"\ifstrempty", r"\ifblank"):
            value, yes, no = self.name(), self.argument(), self.argument()
            self.push(no if value else yes)
        elif command == r"\ifthenelse":
            condition, yes, no = self.name(), self.argument(), self.argument()
            known = re.fullmatch(r"\\equal\s*\{([^{}]*)\}\s*\{([^{}]*)\}|\\isempty\s*\{(.*)\}", condition)
            self.push(no if known and (known[1] != known[2] or known[3]) else yes)
        elif command == r"\csname":
            name = self.until(r"\endcsname")
            self.push([name[0].becomes("\\" + spelled(name).strip())] if name else [])
        elif command == r"\expandafter":
            first = self.argument()
            if self.take(r"\csname"):
                self._choose(r"\csname")
            self.push(first)
        else:
            return False
        return True

    def _branch(self, command: str) -> bool:
        r"""Carry out `\if…`, `\else` or `\fi`."""
        if command == r"\else":
            if self._skips_else and self._skips_else[-1]:
                self._skip_branch()
        elif command == r"\fi":
            del self._skips_else[-1:]
        elif _CONDITIONAL.fullmatch(command):
            holds = self._test(command)
            self._skips_else.append(holds is True)
            if holds is False:
                self._skip_branch()
        else:
            return False
        return True

    def _test(self, command: str) -> bool | None:
        """None has both branches read: in the text, a switch hides solutions, and they are to be checked too."""
        match command:
            case r"\iffalse" | r"\iftrue":
                return command == r"\iftrue"
            case r"\ifmmode":
                return self.in_formula
            case r"\ifdefined":
                return self.name() in self.macros
            case r"\ifx" | r"\if":
                first, second = self.name(), self.name()
                if r"\undefined" in (first, second):
                    return first not in self.macros and second not in self.macros
                return self.macros.get(first, first) == self.macros.get(second, second)
        return command != r"\flagfalse" if self.in_formula or self.in_preamble else None

    def _skip_branch(self) -> None:
        depth = 0
        while self.pending:
            text = self.pop().text
            if depth == 0 and text in (r"\else", r"\fi"):
                self._skips_else[-1:] = [False] if text == r"\else" else []
                return
            depth += bool(_CONDITIONAL.fullmatch(text)) - (text == r"\fi")
