"""Macros and conditionals, expanded as TeX would, within limits."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from proofs.documents.sources import conditions
from proofs.documents.sources.blocks import Macro, Parameter, Skipped
from proofs.documents.sources.definitions import DEFINERS, NO_VALUE
from proofs.documents.sources.omissions import MATHEMATICS, NOT_PRINTED, SOLUTION
from proofs.documents.sources.packages import commands_of
from proofs.documents.sources.places import Source
from proofs.documents.sources.tokens import Stream, Token, spelled, split
from proofs.language import Text

MAX_EXPANSION = 200_000  # tokens made by one call in the author's text
_COST_OF_A_CALL = 20

ENDLESS = r"\endless "  # followed by a name, it stands for the call of a macro that does not finish

# A style may redefine how these look, but they still mean the same.
_STRUCTURE = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|frametitle|item|begin|end|input|include|label|par|[\[\]()\\])"
    r"|\\(?:begin|end)\{(?:document|frame|itemize|enumerate|equation|align|proof|cases|[pbv]?matrix|array)\*?\}"
)
_CONDITIONAL = re.compile(
    r"\\(?:if(?!f$|thenelse$|toggle$|bool$|str|def$|defstring$|defempty$|numequal$|undef$|blank$)[a-zA-Z@]*|flag(?:true|false))"
)
_NUMBERS = re.compile(r"\s*(?:\\value\{\w+\}|\\?\w+)\s*[=<>]\s*\d+")
_split = lru_cache(maxsize=4096)(split)


def _holds_formula(tokens: Sequence[Token]) -> bool:
    """Whether the author wrote one there, and not only in the body of a macro."""
    return bool(MATHEMATICS.search("".join(token.text for token in tokens if not token.made)))


def _defines(tokens: Sequence[Token]) -> bool:
    return next((token.text for token in tokens if not token.text.isspace()), "") in DEFINERS


class Expander(Stream):
    def __init__(self, macros: Mapping[str, Macro]) -> None:
        super().__init__()
        self.macros = dict(macros)
        self.supplied = dict(commands_of(""))  # by packages, for formulas
        self.skipped: list[Skipped] = []
        self.in_formula = False
        self.in_preamble = False
        self._shadowed: list[dict[str, Macro]] = []  # for each open environment, what it has redefined
        self._skips_else: list[bool] = []  # for each open conditional
        self._spent: Counter[tuple[Source, int]] = Counter()
        self._callers: dict[tuple[Source, int], str] = {}
        self._endless: set[str] = set()
        for name in macros:
            if name.startswith(r"\usepackage{"):
                self.use(name.partition("{")[2][:-1])

    def next(self) -> Token | None:
        """The next token that is neither a macro, a definition nor a conditional."""
        while self.pending:
            token = self.pop()
            text = token.text
            if text[0] != "\\":
                return token
            if text.startswith(r"\if") and SOLUTION.match(text[3:]) and self._is_switch(text):
                self._skips_else.append(True)
            elif text in self.macros or (self.in_formula and text in self.supplied):
                self.call(text, token)
            elif text in DEFINERS:
                self.take("*")
                self._define(DEFINERS[text](self, self.macros))
            elif text == r"\noexpand" and self.pending:
                return self.pop()
            elif not (self._choose(text) or self._branch(text)):
                return token
        return None

    def _is_switch(self, name: str) -> bool:
        r"""An author's `\ifsolution` may also be a macro that takes the solution as its argument."""
        return name not in self.macros or self.macros[name].body.startswith(r"\flag")

    def use(self, package: str) -> None:
        self.supplied.update(commands_of(package))
        if commands_of(package):  # kept with the macros, for the files that are read with this preamble
            self.macros[rf"\usepackage{{{package}}}"] = Macro("")

    def omit(self, tokens: Sequence[Token], why: Text = NOT_PRINTED) -> None:
        """These tokens will not be read: say so if they hold a formula."""
        if _holds_formula(tokens):
            self.report(tokens, why)

    def report(self, tokens: Sequence[Token], why: Text) -> None:
        written = [token for token in tokens if not token.made and not token.text.isspace()]
        if written and not self.in_preamble:
            self.skipped.append(Skipped(why, written[0].region | written[-1].region))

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
        macro, region = self.macros.get(name) or self.supplied[name], token.region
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
        for number, argument in enumerate(arguments, 1):
            if f"#{number}" not in macro.body and not self.in_formula:
                if SOLUTION.match(name[1:]) and _holds_formula(argument):
                    made += argument
                else:
                    self.omit(argument)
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
            case "group":
                return self.argument() if self.peek() == "{" else parameter.text
            case "parenthesised":
                given = self.optional("(", ")")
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
        elif command in conditions.TESTS:
            condition = re.sub("#[12]", lambda _: self.name(), conditions.TESTS[command])
            yes, no = self.argument(), self.argument()
            taken, other = (yes, no) if conditions.holds(condition, self.macros) else (no, yes)
            shared = {(id(token.origin), token.at) for token in taken}
            own = [token for token in other if (id(token.origin), token.at) not in shared]
            self.push([*yes, *no] if self._is_hidden_text(own) else taken)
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
                self._skip_branch(is_switch=True)
        elif command == r"\fi":
            del self._skips_else[-1:]
        elif _CONDITIONAL.fullmatch(command):
            holds = self._test(command)
            self._skips_else.append(holds is True)
            if holds is False:
                self._skip_branch(is_switch=command != r"\iffalse")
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
            case r"\ifnum" if test := _NUMBERS.match("".join(token.text for token in self.pending[:-12:-1])):
                self.skip_characters(test.end())
                return conditions.holds(test[0].strip(), self.macros)
            case r"\ifdefined":
                return self.name() in self.macros
            case r"\ifx" | r"\if":
                first, second = self.name(), self.name()
                if r"\undefined" in (first, second):
                    return first not in self.macros and second not in self.macros
                return self.macros.get(first, first) == self.macros.get(second, second)
        return command != r"\flagfalse" if self.in_formula or self.in_preamble else None

    def _is_hidden_text(self, tokens: Sequence[Token]) -> bool:
        """Whether a branch that a switch turns off may be a solution, which is read all the same."""
        return not self.in_formula and not self.in_preamble and _holds_formula(tokens) and not _defines(tokens)

    def _skip_branch(self, is_switch: bool) -> None:
        tokens: list[Token] = []
        depth = 0
        while self.pending and (depth or self.pending[-1].text not in (r"\else", r"\fi")):
            tokens.append(self.pop())
            depth += self._opens_conditional(tokens[-1].text) - (tokens[-1].text == r"\fi")
        # With no end in sight, the branch was opened by an environment, whose closing code is not run.
        if not self.pending or (is_switch and self._is_hidden_text(tokens)):
            self._skips_else[-1:] = [False]
            self.push(tokens)
        else:
            self._skips_else[-1:] = [False] if self.pop().text == r"\else" else []
            self.omit(tokens)

    def _opens_conditional(self, text: str) -> bool:
        return bool(_CONDITIONAL.fullmatch(text)) and not (text in self.macros and self.macros[text].parameters)
