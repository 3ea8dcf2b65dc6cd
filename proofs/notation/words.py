"""The tokens of a run of letters: a known word, a phrase, a label or a product."""

import re
from functools import cache

from proofs.notation import phrases
from proofs.notation import spellings as sp
from proofs.notation.runs import TYPED, factors_in, is_short_name, pieces_of
from proofs.notation.scanner import Scanner
from proofs.notation.tokens import Mark, T, is_spaced_out

_KEYWORD = re.compile(
    "(?:" + "|".join(re.escape(word) for word in sorted(sp.KEYWORDS, key=len, reverse=True)) + r")(?![^\W\d]|[_^'])"
)
_WHOLE_WORD = re.compile(r"[a-zA-Z]+(?:_rank)?")
_DIGITS_OF_NAME = re.compile(r"1p|[0-9]+(?![.,]?[0-9])")
_ARGUMENT = re.compile(r" +[\w(\\]|\\left|\{")
_CALL = re.compile(r"(?:\\left)?\(")
_BARE_ARGUMENT = re.compile(r"(?:\^\{?2\}?|²) ?(?:\(|[a-z]\b)| \(| [a-z]\b")
_NO_ARGUMENT = re.compile(r"\s*(?:[)=+,]|\\right\b|\\[|]|$)")
_INDEXED = re.compile(r"[abpuvwxyzXY][ij]")
_DIFFERENTIALS = re.compile(r"(?:d[r-z])+d[r-z]?")
_SUM = re.compile(r"sum|somme|prod|[Σ∑∏]")
_GRADE = re.compile(r" (?:an? |une )?[^-]{1,30}-")
_SPACED_PROSE = re.compile(r" (?:no|ni|nor) ")
_ALMOST = re.compile(r"(?:a\. ?[se]|p\. ?[sp])\b\.?")
_FLAT_ARGUMENTS = re.compile(r"\([^()]*\)")
_METHOD_OF_NORM = re.compile(r"norm\.(" + "|".join(sp.METHODS_OF_NORM) + r")(?=\()")
_SPACED_WORD = re.compile(
    "(?:" + "|".join(" ".join(word) for word in sorted(sp.SPACED_WORDS, key=len, reverse=True)) + r"|l n(?= ?\())\b"
)
_SUFFIX = re.compile(r"_?(hat|bar|tilde|star|chapeau|barre)(?![a-z])")
SCRIPT = re.compile(r".?[_^]\{?$")
_TYPED_BOUNDS = re.compile(r"_([a-z]=[0-9]+)(?=\^)")
_PYTHON_LAMBDA = re.compile(r"_(?![\w{(*])|_\* ?[\w(]")


@cache
def _property_pattern() -> re.Pattern[str]:
    choices = "|".join(f"({pattern})" for pattern in phrases.PROPERTIES.values())
    return re.compile(rf"{phrases.VERBS}(?:{phrases.NOUNS} )?(?:{choices})(?: {phrases.NOUNS})?(?!\w)")


class WordScanner(Scanner):
    def is_property(self, word: str) -> bool:
        return len(word) > 2 and _property_pattern().fullmatch(word) is not None

    def is_phrase(self, word: str) -> bool:
        return word in sp.KEYWORDS or word.removesuffix(".") in sp.KEYWORDS or self.is_property(word)

    def word(self, run: str, start: int, stop: int, prose: bool) -> int:
        text, end = self.text, start + len(run)
        if prose and (almost := _ALMOST.match(text, start, stop)):
            return self.emit(T.PROSE, almost[0], start, almost.end())
        spelt = len(run) == 1 and _SPACED_WORD.match(text, start, stop)
        if spelt and (is_spaced_out(text) or text[spelt.end() :].lstrip()[:1] in ("(", "[")):
            return self.emit(*TYPED[spelt[0].replace(" ", "")], start, spelt.end())
        if len(run) == 1 and not prose and text[end : end + 1] not in (".", "/", "ù"):
            return self.suffixed(self.emit(T.NAME, run, start, end))
        if _DIFFERENTIALS.fullmatch(run) and not prose and ("int" in text or not set("∫∬∭").isdisjoint(text)):
            return self.emit(T.NAME, run[1], start + 1, self.emit(T.NAME, "d", start, start + 1) + 1)
        if text[start - 1 : start] == "^" and run[0] == "T" and not prose:
            return self.emit(T.NAME, "T", start, start + 1)  # y^Tr is yᵀr, and holds no trace
        if module := sp.MODULES.match(text, start, stop):
            if text.startswith("where", module.end()):
                return self.emit(T.WORD, "where", start, module.end() + len("where"))
            name = _WHOLE_WORD.match(text, module.end())
            if name and (name[0] in TYPED or name[0] == "e" or name[0] + "2" in TYPED):
                return module.end()
            return self.emit(T.PROSE, run, start, name.end() if name else end)
        if method := _METHOD_OF_NORM.match(text, start, stop):
            return self.emit(T.WORD, sp.METHODS_OF_NORM[method[1]], start, method.end())
        if run in ("gamma", "beta") and (after := self.special_function(run, start)):
            return after
        if after := self.with_digits(run, start, stop):
            return after
        if self.typed and (after := self.lost_script(run, start)):
            return after
        if self.typed and (bounds := _TYPED_BOUNDS.match(text, end)) and run in sp.BIG:
            self.emit(T.BIG, sp.BIG[run], start, end)
            self.respelled(f"_{{{bounds[1]}}}", end, bounds.end())
            return bounds.end()
        if run == "lambda" and self.typed and _PYTHON_LAMBDA.match(text, end):
            return self.emit(T.NAME, r"\lambda", start, end + 1)
        is_doubled = run == run[0].upper() * 2 and text[end : end + 1] == "_"  # as the SS of SS_res
        is_acronym = (run in sp.ACRONYMS or is_doubled) and not all(letter in self.names for letter in run)
        if (run in self.names and len(run) > 1) or is_acronym or self.is_label(run, start):
            return self.emit(T.NAME, rf"\mathrm{{{run}}}", start, end)
        if text[start - 1 : start] not in ("_", "^") and (after := self.phrase(run, start, stop)):
            return after
        whole = _WHOLE_WORD.match(text, start, stop)
        for spelling in (whole[0] if whole else run, run):
            if spelling in TYPED and not (len(spelling) == 2 and self.is_two_letters(start, end)):
                return self.suffixed(self.emit(*TYPED[spelling], start, start + len(spelling)))
        if run in sp.ACCENTS and text[end : end + 1] in ("(", "{"):
            return self.emit(T.ACCENT, sp.ACCENTS[run], start, end)
        if (prose and len(run) > 1) or _SPACED_PROSE.match(text, max(start - 1, 0)) or self.is_verb(run, end):
            return self.emit(T.PROSE, run, start, end)
        return self.short_name(run, start) or self.letters(run, start)

    def short_name(self, run: str, start: int) -> int | None:
        """Two letters before a bracket are a function's name, unless something shows that they are factors."""
        end = start + len(run)
        if len(run) != 2 or self.text[start - 1 : start] in ("_", "^"):
            return None
        is_called = _CALL.match(self.text, end)
        if not is_called and not (run in sp.SET_UPRIGHT and _BARE_ARGUMENT.match(self.text, end)):
            return None
        factors = {*self.names, *factors_in(self.text)}
        if run in sp.SET_UPRIGHT and "h" not in factors:
            is_product = run[0] in self.names and self.doubts.otherwise("hyperbolic")
            return None if is_product else self.emit(T.WORD, sp.SET_UPRIGHT[run], start, end)
        return self.emit(T.PROSE, run, start, end) if is_called and is_short_name(run, factors) else None

    def is_verb(self, run: str, end: int) -> bool:
        """The verb and the article of "f is an L-smooth function"."""
        graded = run in ("is", "est", "are", "sont", "an", "une") and _GRADE.match(self.text, end)
        return bool(graded and _property_pattern().match(self.text, graded.end()))

    def is_label(self, run: str, start: int) -> bool:
        """Whether a word is the whole of a script, as in `β_{ridge}` and `w^{new}`."""
        found = SCRIPT.search(self.text, max(start - 3, 0), start)
        after = self.text[start + len(run) : start + len(run) + 1]
        if (
            not found
            or run in TYPED
            or run in sp.ACCENTS
            or (after != "}" if found[0][-1] == "{" else not self.typed or after == "_")
        ):
            return False
        if "_" in found[0]:
            return run in sp.SHORT_LABELS or (
                len(run) > 2 and not set(run) <= set("ijklmn") and not run.startswith(tuple("ijk"))
            )
        return found[0][0] != "e" and re.fullmatch(r"(?=.*[aeiou])[A-Za-z][a-z]{2,}", run) is not None

    def is_two_letters(self, start: int, end: int) -> bool:
        r"""Whether `mu` or `pi` is a product, as it is in LaTeX, or a script and a letter, as in `x_mu_m`.

        So is a term that spells a function with nothing to apply to, as in `f(x - tg)`.
        """
        if self.typed:
            return False
        if TYPED[self.text[start:end]][0] == T.WORD:
            return self.text[:start].rstrip().endswith(("+", "-")) and bool(_NO_ARGUMENT.match(self.text, end))
        return TYPED[self.text[start:end]][0] == T.NAME and self.text[start].islower()

    def phrase(self, run: str, start: int, stop: int) -> int | None:
        if run in TYPED and len(run) < 6 and not self.text[start + len(run) : start + len(run) + 1].isalpha():
            return None
        if found := _property_pattern().match(self.text, start, stop):
            return self.emit(T.PROPERTY, list(phrases.PROPERTIES)[(found.lastindex or 1) - 1], start, found.end())
        opens = not self.tokens and stop < len(self.text)  # a sentence starts with a capital
        found = _KEYWORD.match(self.text.lower() if opens else self.text, start, stop)
        # Two letters in a formula are a product unless they stand apart, between two operands.
        if found and (len(found[0]) > 2 or stop < len(self.text) or self.stands_apart(start, found.end())):
            return self.keyword(found[0], start, found.end())
        return None

    def keyword(self, word: str, start: int, end: int) -> int:
        return self.emit(T.SYMBOL, sp.KEYWORDS[word], start, end, Mark.WHERE if sp.KEYWORDS[word] == "," else None)

    def stands_apart(self, start: int, end: int) -> bool:
        before, after = self.text[:start].rstrip()[-1:], self.text[end:].lstrip()[:1]
        if self.text[start:end] == "oo":
            return True
        return self.text[end : end + 1] == " " and before not in set("+-=*/<>({") and after not in set("+=*/<>)}")

    def letters(self, run: str, start: int) -> int:
        """A run is a product of single letters, and of the names that it holds: `Xbeta`, `lambdaI`."""
        end = start + len(run)
        found = pieces_of(run, self.text[end : end + 40], self.typed, self.names)
        if found is None:
            return self.emit(T.PROSE, run, start, end)
        for kind, text, size in found:
            start = self.emit(kind, text, start, start + size)
        return self.suffixed(start)

    def with_digits(self, run: str, start: int, stop: int) -> int | None:
        """Digits after a function's name end it in `log10(x)` and `atan2(y, x)`, and are its argument in `log10`."""
        end = start + len(run)
        if not (digits := _DIGITS_OF_NAME.match(self.text, end, stop)):
            return None
        name, after = run + digits[0], self.text[digits.end() : stop]
        is_called = after[:1] in ("(", "\u2061")
        if name in TYPED and (
            is_called or _ARGUMENT.match(after) or (after[:1].isalpha() and self.doubts.otherwise("base"))
        ):
            return self.emit(*TYPED[name], start, digits.end())
        if not is_called or TYPED.get(run, (T.NAME,))[0] != T.WORD:
            return None
        if run != "log":
            return self.emit(T.PROSE, name, start, digits.end())
        self.emit(T.WORD, "log", start, end)
        return self.emit(T.SYMBOL, "_", end, end)

    def lost_script(self, run: str, start: int) -> int | None:
        """Under a sum `xi` is x_i. With no `sigma1`, `sigma2` is σ². Beside `bcos`, `asin` is a product."""
        text, end = self.text, start + len(run)
        if (
            _INDEXED.fullmatch(run)
            and text[start - 1 : start] not in ("_", "^")
            and text[end : end + 1] not in ("_", "(")
        ):
            is_summed = _SUM.search(text, max(start - 200, 0), start) is not None
            is_likely = is_summed and (run != "pi" or "xi" in text or "log" in text) and run[0] not in "ab"
            if (is_summed or run == "xi") and self.doubts.otherwise("lost index", remote=True) != is_likely:
                self.respelled(f"{run[0]}_{run[1]}", start, end)
                return end
        is_square = run == "sigma" and re.match(r"2(?![0-9.])", text[end:]) and "sigma1" not in text
        if is_square and not self.doubts.otherwise("lost square", remote=True):
            self.emit(T.NAME, r"\sigma", start, end)
            return self.emit(T.SYMBOL, "^", end, end)
        if re.match(r"a(?:sin|cos|tan)", run) and re.search(r"\bb(?:sin|cos|tan)", text):
            return self.emit(T.NAME, "a", start, start + 1)
        return None

    def special_function(self, run: str, start: int) -> int | None:
        """In code, `gamma(5)` and `beta(2, 3)` are Euler's functions."""
        end, in_module = start + len(run), self.text[start - 1 : start] == "."
        if not self.typed or "~" in self.text or not (found := _FLAT_ARGUMENTS.match(self.text, end)):
            return None
        if run == "beta":
            return self.emit(T.WORD, "beta function", start, end) if in_module or ", " in found[0] else None
        is_usual = not re.search(r"[a-zA-Z]", found[0])
        if in_module or self.doubts.otherwise("gamma", True, "" if is_usual else r"\gamma") != is_usual:
            return self.emit(T.NAME, r"\Gamma", start, end)
        return None

    def suffixed(self, end: int) -> int:
        """What typed text glues to a letter: `beta_hat`, `x1`."""
        if self.tokens[-1].kind != T.NAME or not self.typed:
            return end
        if suffix := _SUFFIX.match(self.text, end):
            if suffix[1] != "star":
                return self.emit(T.MARK, sp.ACCENTS[suffix[1]], end, suffix.end())
            self.emit(T.SYMBOL, "^", end, end)
            self.emit(T.OPEN, "tex", end, end)
            self.emit(T.SYMBOL, "*", end, suffix.end())
            return self.emit(T.CLOSE, "tex", suffix.end(), suffix.end())
        scripted = len(self.tokens) > 1 and self.tokens[-2].text in ("_", "^")
        if self.text[end : end + 1] in set("0123456789") and not scripted:
            self.emit(T.SYMBOL, "_", end, end)
        return end
