"""Where a formula that was typed without dollars begins and ends.

A doubtful word is taken into the formula, which then cannot be read. Leaving it out might leave a wrong one.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from proofs.documents.sources.places import Traced
from proofs.notation import spellings

_MOST_BRACKETS = 100  # in one formula, that may open a remark in prose
_PART = r"(?:questions?|exerci[cs]e|exo|partie?|q)"
_NUMBERING = re.compile(
    rf"[ \t>*_•]*(?:(?:{_PART} ?\d+(?:\.\d+)*[a-h]?\b[.):]?|q\.\d+|[①-⑨]|#\d+|\(?\d\d?[a-h]?[.)/°]\)?"
    rf"|\(?[a-h]\))[*_]*(?=\s|$))?",
    re.I,
)
_DASHED = re.compile(r"^(\d\d?) ?[-–—](?!\S)", re.MULTILINE)
_CITING = re.compile(rf"\W*(?:{_PART}|cas|case|[ée]quation|[ée]tape|step|ligne|line|page|td|chap\w*)", re.I)
_SHORT_WORDS = frozenset(
    re.findall(
        r"\w+",
        "au aux bon but car cas ce ces cet cf de des dit du en est et eu ici il ils je la le les loi lui ma me mes moi "
        "mon ne ni non nos nul on ont or ou oui par pas peu pu que qui sa se ses si son ssi sur te tel ton un une "
        "va via "
        "vu ah ok fin mal all an and any are as at be by can did do for get got had has how if iff in is it its "
        "law let "
        "may my no nor not now of off old one our out own put say see set so the to too try two up us use was way we "
        "who why yes yet you add end few fit new bit",
    )
)
_AROUND = '("«“*_)».,;:!?”…'
_ELIDED = re.compile(
    r"(?i:(?:[cdjlmnst]|\w*qu)'(?:[aày]|[aeiouyhàâéèêîôœ][\w-]+))|(?:\w\w+|I)'(?:[stmd]|ll|[vr]e)|i\.e"
)
_LATIN = re.compile(r"[a-zA-ZÀ-ÖØ-öø-ÿœ]+")
_GREEK = "|".join(spellings.GREEK)
_SPELT = re.compile(rf"[a-zA-Z]?(?:{_GREEK})[a-zA-Z]?|(?:[a-zA-Z]|{_GREEK})(?:hat|bar|barre|tilde|star|chapeau|max)")
_ENGLISH = frozenset(["that", "what", "chat", "beta", "meta", "menu", "much", "must", "unit", "exit", "spin", "pick"])
_MARKS = ("chapeau", "barre", "tilde")
_MARKED = re.compile(rf"(?<=[^\W_]) ?({'|'.join(_MARKS)})\b(?<!\\tilde)(?<!widetilde)")
_OPERATORS = "=+*/^−-×·<>≤≥≠≈∈@"
_ARROW = re.compile(r"<?[-=]+>|[⇒⇔⟹⟺→—–]")
_ARTICLE = re.compile(r"(?i)l[ea]|d[eu]|une?|s(?:a|on)|the|an?|its")
_HAS = re.compile(r"(?i)\W*(?:on|il|elle|qui|y|\w*'(?:on|il|y))")
_HAVING = re.compile(r"(?i)pour|une?|l[ea]s?|des?|été|lieu|think|get|find|have|am|d(?:o|id)\S*|could\S*|will|use")
_SIGNS = re.compile(r"[=<>≤≥≠≈∈∼+/^‖²ᵀ⁻|√∑Σ]|\S\s*[*·×−-]\s*\S|\w[(\[]|\\[a-zA-Z]{2}|\w'\w")
_GIVING = re.compile(r"(?i)(?:^|:|\b(?:est|is|vaut|equals|donne|fait|gives|obtient|trouve|get|donc|à|to))[\s*_]*$")
_NAMING = re.compile(r"(?i)\b(?:not(?:e|ons|ant)|appel(?:le|ons|ant)|soit|où|avec|let|call|write|where|with)\s+$")
_DESCRIBED = re.compile(r" (?:is the|est l[ea']|désigne|denotes|stands for)")
_END = re.compile(r"(?:\*\*|__|[\s.,;:?»”\"…]|\s!){1,12}$")


def counts_with_dashes(text: str) -> bool:
    """Whether the `2 -` that starts a line is a number, and no subtraction: three or more count up."""
    numbers = [int(each) for each in _DASHED.findall(text)]
    return len(numbers) > 2 and numbers == sorted({*numbers})


def formulas_in(text: str, is_dashed: bool = False) -> Iterator[tuple[int, int]]:
    for line in re.finditer(r"[^\n]+", text):
        numbering = (is_dashed and _DASHED.match(text, line.start(), line.end())) or _NUMBERING.match(
            text, line.start(), line.end()
        )
        begin = numbering.end() if numbering else line.start()
        for run in _runs(list(re.compile(r"\S+").finditer(text, begin, line.end()))):
            start, end = _trimmed(text, run)
            written = text[start:end]
            is_given = _GIVING.search(text[max(begin, start - 20) : start]) and re.search(r"\d", written)
            is_named = re.fullmatch(r"\w(?:_\w+)?", written) and (
                _NAMING.search(text[max(begin, start - 20) : start]) or _DESCRIBED.match(text, end)
            )
            if re.search(r"\w", written) and (_SIGNS.search(written) or is_given or is_named):
                yield start, end


def respelt(formula: Traced) -> Traced:
    """A % starts no comment, and "theta chapeau" is one letter."""
    return formula.sub(re.compile(r"(?<!\\)%"), r"\%").sub(_MARKED, lambda found: f"_{found[1]}")


def _runs(tokens: Sequence[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """Tokens in a row that are no words, up to the punctuation that ends a clause."""
    texts = ["", *(each[0].replace("’", "'") for each in tokens), ""]
    run: list[re.Match[str]] = []
    round_ = square = 0
    for token, before, text, after in zip(tokens, texts, texts[1:], texts[2:], strict=False):
        is_in = _belongs(before, text, after, bool(run))
        run += [token] * is_in
        round_ += sum(map(text.count, "({")) - sum(map(text.count, ")}"))
        square += sum(map(text.count, "[]"))  # ]0, 1[ opens with a closing one
        is_closed = round_ <= 0 and square % 2 == 0 and text.rstrip("*_")[-1:] in tuple(".,;:?")
        if not is_in or (is_closed and not text.endswith(("...", "=:"))):
            yield from [run] * bool(run)
            run, round_, square = [], 0, 0
    yield from [run] * bool(run)


def _belongs(before: str, text: str, after: str, begun: bool) -> bool:
    bare = text.strip(_AROUND)
    follows_sign = begun and before[-1] in _OPERATORS and not _ARROW.fullmatch(before) and before[-2:-1] not in "*"
    follows_sign = follows_sign or (begun and before in _OPERATORS)
    leads_sign = after[:1] in tuple(_OPERATORS) and after[:2] != "**" and not _ARROW.fullmatch(after)
    if _is_word(bare) or bare == "à":
        is_operand = leads_sign and (after[0] == "=" or len(after) == 1) and text[-1] not in _AROUND
        return follows_sign or (is_operand and bare.lower() not in _SHORT_WORDS and after != "-")
    if bare.isdigit() and _CITING.fullmatch(before):
        return False
    if bare in ("a", "y", "I") and not follows_sign and not (leads_sign and len(after) == 1):
        return not _HAS.fullmatch(before) and not _HAVING.fullmatch(after.strip(_AROUND))
    if bare in _MARKS:
        return begun
    if bare in spellings.WORDS or bare in spellings.BIG:  # "the trace", or the operator
        return begun or not _ARTICLE.fullmatch(before)
    return True


def _is_word(text: str) -> bool:
    if _ELIDED.fullmatch(text):
        return True
    if "-" in text.strip("-"):
        return text.replace("-", "").isalpha() and any(len(part) > 3 and _is_word(part) for part in text.split("-"))
    if not _LATIN.fullmatch(text) or text in spellings.WORDS or text in spellings.BIG or text in spellings.GREEK:
        return False
    if text in _MARKS:
        return False
    if text.lower() in _SHORT_WORDS or text.lower() in _ENGLISH or not text.isascii():
        return len(text) > 1
    is_cased = text.isupper() or text[1:].islower()
    return len(text) > 3 and is_cased and bool(re.search("(?i)[aeiou]", text)) and not _SPELT.fullmatch(text)


def _trimmed(text: str, run: list[re.Match[str]]) -> tuple[int, int]:
    """Without the emphasis, the punctuation and the prose's brackets at its ends."""
    opened = (at for at, each in enumerate(run) if at and each[0][0] == "(")
    cut = next(
        (at for at in islice(opened, _MOST_BRACKETS) if _stays_open(text[run[at].start() : run[-1].end()])), None
    )
    run = run[:cut]
    while len(run) > 1 and _ARROW.fullmatch(run[-1][0]):
        run = run[:-1]
    start, end = run[0].start(), run[-1].end()
    emphasis = len(text[start:end]) - len(text[start:end].lstrip('*_«“"'))
    is_product = text[start:end].startswith("* ")
    start += 0 if is_product else emphasis
    end = start + len(_END.sub("", text[start:end]))
    if emphasis == 1 and text[start:end].endswith(text[start - 1]):
        end -= 1
    if text[start:end].startswith("(") and _stays_open(text[start:end]):
        start += 1
    elif text[start:end].endswith(")") and text.count(")", start, end) > text.count("(", start, end) + (
        "[" in text[start:end]
    ):
        end = start + len(_END.sub("", text[start : end - 1]))
    return start, end


def _stays_open(text: str) -> bool:
    return all(accumulate((char in "([") - (char in ")]") for char in text))
