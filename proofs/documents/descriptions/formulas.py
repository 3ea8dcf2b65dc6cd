"""From the facts of one clause to the formulas that they stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from proofs.documents.chains import Chain
from proofs.documents.descriptions.lexicon import DENSITY, LAWS, NUMBERS, OF_COLUMNS, OF_ROWS, PARTS, QUALITIES, Sort
from proofs.documents.descriptions.predicates import EQUALS, NAMES, Fact, sort_of
from proofs.documents.descriptions.subjects import Referents, Subject, is_oblong, subjects_in
from proofs.documents.heads import head, is_number, is_space, names, size, stem_of, syntax
from proofs.notation.meaning import conventions

_OF_MATRICES = {
    "matrix", "square", "symmetric", "skew", "invertible", "positive definite", "positive semidefinite", "diagonal",
    "covariance matrix", "projector", "rows and columns", "columns and rows", "column rank", "row rank", "full rank",
}  # fmt: skip
_SIGNS = {"strictly positive": "positive definite", "nonnegative": "positive semidefinite"}
_PAIRS = {"least and greatest": ("least", "greatest"), "greatest and least": ("greatest", "least")}
_MOMENTS = ("mean", "variance", "covariance", "deviation")
_ESTIMATE = re.compile(r"\\(?:wide)?(?:hat|tilde)")
_BARRED = re.compile(r"\\(?:bar|overline)(?P<letter>[^_]+)(?:_\{?(?P<count>[nNm])\}?)?")
_NAME = re.compile(r"[^=+/]*")


class Force(Enum):
    SHAPE = auto()  # it holds wherever the letter is used
    PROPERTY = auto()
    BOUND = auto()  # as a conclusion, it is not taken on trust
    DEFINITION = auto()
    CLAIM = auto()


class Formula(NamedTuple):
    text: str
    force: Force
    source: Chain  # the formula of the document that it is reported at


class Setting(NamedTuple):
    chains: Sequence[Chain]
    referents: Referents
    french: bool
    supposing: bool  # whether the clause introduces its subject or supposes something of it
    conditioned: bool  # whether the sentence speaks of a conditional law


def _filled(template: str, subject: str, values: Sequence[str] = (), letter: str = "") -> str:
    holes = {"#": subject, "@": letter, **{f"#{rank}": value for rank, value in enumerate(values, 1)}}
    return re.sub(r"#\d?|@", lambda hole: holes[hole[0]], template)


def _is_vector(subjects: Sequence[Subject]) -> bool:
    return len(subjects) == 1 and subjects[0].is_letter and subjects[0].stem.islower() and "_" not in subjects[0].text


class Writer:
    """`missed` is set once a fact has no formula."""

    def __init__(self, subjects: Sequence[Subject], facts: Sequence[Fact], setting: Setting) -> None:
        if all(each.part.startswith("entries") and each.name not in (NAMES, EQUALS) for each in facts) and _is_vector(
            subjects
        ):
            # What is said of the entries of x is said of the x_i.
            subjects = [replace(subjects[0], text=f"{subjects[0].text}_i")]
            facts = [each._replace(part=each.part.removeprefix("entries").strip()) for each in facts]
        self.subjects, self.setting, self.referents = subjects, setting, setting.referents
        self.facts = [self._resolved(each) for each in facts]
        self.said = {each.name for each in self.facts if not each.part}
        self.missed = False

    def _resolved(self, fact: Fact) -> Fact:
        """The word "positive" is > 0 in English and ≥ 0 in French."""
        if fact.name in ("positive", "negative"):
            weak = "nonnegative" if fact.name == "positive" else "nonpositive"
            return fact._replace(name=weak if self.setting.french else f"strictly {fact.name}")
        if fact.name in ("zero", "unit") and fact.part in (*_MOMENTS, "norm", "sum", "trace", "determinant", "bias"):
            return fact._replace(name=EQUALS, values=("0" if fact.name == "zero" else "1",), asserted=False)
        return fact

    def chain(self, value: str) -> Chain | None:
        return self.setting.chains[int(value[1:-1])] if value[0] in "⟦⟪⟨" else None

    def text(self, value: str) -> str:
        chain = self.chain(value)
        return chain.sides[0].text.strip() if chain else NUMBERS.get(value, value.replace(",", "."))

    def miss(self) -> list[Formula]:
        self.missed = True
        return []

    def formulas(self) -> Iterator[Formula]:
        chance = [each for each in self.facts if sort_of(each) in (Sort.CHANCE, Sort.JOINT) or each.part in _MOMENTS]
        if self.setting.conditioned and chance:
            self.facts, self.missed = [each for each in self.facts if each not in chance], True
            self.said -= {each.name for each in chance}
        if "vector" in self.said and any(each.bracketed for each in self.subjects):
            self.miss()
            return
        for subject in self.subjects:
            if self.said & _OF_MATRICES and subject.is_letter and self._may_be_matrix(subject):
                self.referents.matrices[subject.text] = subject
            sizes = [self.text(each.values[0]) for each in self.facts if each.name == "format"]
            if any(map(is_oblong, sizes)) or self.said & {"rows and columns", "columns and rows"}:
                self.referents.oblong.add(subject.text)
            law, used = self._law(subject)
            yield from law
            for fact in self.facts:
                if fact not in used:
                    yield from self._of_part(subject, fact) if fact.part else self._of_whole(subject, fact)
        for text in self._joint():
            yield Formula(text, Force.PROPERTY, self.subjects[-1].chain)

    def _from(self, template: str, subject: Subject, fact: Fact, force: Force, whole: str = "") -> list[Formula]:
        values = [self.text(each) for each in fact.values]
        # A list is kept where it can be, since it also says how many members there are.
        whole = whole or (subject.text if re.match(r"# \\(?:in|sim)\b", template) else subject.member)
        texts = (_filled(each, whole, values, subject.letter) for each in template.split(" ; "))
        return [Formula(text, force, subject.chain) for text in texts]

    # The subject as a whole

    def _of_whole(self, subject: Subject, fact: Fact) -> list[Formula]:
        sort, _, template = QUALITIES[fact.name]
        if sort == Sort.NAME:
            return self._name(subject, fact)
        if fact.name == "density":
            return self._density(subject, fact)
        if fact.name == "limit":
            return self._limit(subject, fact)
        if fact.name in _OF_MATRICES and not self._may_be_matrix(subject):
            return self.miss()
        if sort in (Sort.NOUN, Sort.SHAPE):
            template = self._shape(subject, fact, template)
            return self._from(template, subject, fact, Force.SHAPE) if template else []
        if sort in (Sort.NEUTRAL, Sort.JOINT) or (fact.name.startswith("ortho") and self._are_vectors(fact)):
            return []
        if sort == Sort.BOUND:
            return self._bound(subject, fact, template)
        if fact.name in ("orthogonal", "orthonormal"):
            is_matrix = fact.name == "orthogonal" and subject.stem.lower() != subject.stem
            is_matrix = is_matrix and "noun" not in self.said and subject.text not in self.referents.oblong
            template = r"# \text{ orthogonal}" if is_matrix else ""
        elif fact.name == "centred":
            template = self._centred(subject)
        elif fact.name == "unit" and subject.text in self.referents.matrices:
            template = ""
        elif fact.name == "reduced":
            template = r"\operatorname{Var}(#) = 1" if self._is_random(subject) and self._is_scalar(subject) else ""
        elif fact.name == "lipschitz by" and (gradient := re.fullmatch(r"\\nabla ?(\\?[a-zA-Z]+)", subject.text)):
            subject, template = replace(subject, text=gradient[1]), QUALITIES["smooth by"].template
        elif "convex" in fact.name and subject.stem in ("C", "K", "S", "D") and "function" not in self.said:
            template = ""  # a set
        return self._from(template, subject, fact, Force.PROPERTY) if template else self.miss()

    def _may_be_matrix(self, subject: Subject) -> bool:
        """A kernel, a function or a law may be symmetric too."""
        if self.said & {"matrix", "format"} or subject.text in self.referents.matrices:
            return True
        other = self.said & {"function", "random", "vector"} or subject.letter in self.referents.distributed
        return not other and not (subject.stem.islower() and (subject.is_letter or "(" in subject.text))

    def _is_scalar(self, subject: Subject) -> bool:
        return not self.said & {"vector", *_OF_MATRICES} and subject.text not in self.referents.matrices

    def _is_random(self, subject: Subject) -> bool:
        said = self.said & {"random", "noise", "sample", "normal", "iid", "independent", "uncorrelated"}
        usual = subject.stem in conventions.RANDOM and subject.text not in self.referents.matrices
        return bool(said) or usual or any(each.part.endswith("variance") for each in self.facts)

    def _centred(self, subject: Subject) -> str:
        if subject.letter in self.referents.columns:
            return _filled(OF_COLUMNS["centred"], self.referents.columns[subject.letter])
        if self._is_random(subject):
            return r"\mathbb{E}[#] = 0"
        if subject.text in self.referents.matrices:
            return OF_COLUMNS["centred"]
        return r"\sum_i @_i = 0" if subject.stem in ("x", "y") else ""

    def _shape(self, subject: Subject, fact: Fact, template: str) -> str:
        if fact.name == "held":
            return QUALITIES["fixed"].template if subject.text in self.referents.matrices else ""
        if fact.name in ("size", "order"):
            bare = not self.said & {"sample", "noun", "function", *_OF_MATRICES} and subject.stem.islower()
            if fact.name == "size" and ("vector" in self.said or bare):
                return r"# \in \mathbb{R}^{#1}"
            if self.said & {*_OF_MATRICES, "orthogonal"} and not self.said & {"column rank", "row rank", "full rank"}:
                return r"# \in \mathbb{R}^{#1 \times #1}"
            self.missed |= not self.said & {"sample", "noun", "identity"}
            return ""
        if fact.name in ("format", "rows and columns", "columns and rows"):
            self.referents.matrices[subject.text] = subject
            return template if "identity" not in self.said else ""
        if fact.name in ("matrix", "vector", "real", "random"):
            # These are worth saying only of a letter of which nothing else says as much.
            more = self.said & {
                "format",
                "size",
                "member",
                "rows and columns",
                "columns and rows",
                "square",
                "identity",
            }
            alone = fact.name != "real" or self.said <= {
                "real",
                "number",
                "neutral",
                "held",
                *(n for n in self.said if sort_of(Fact(n)) == Sort.BOUND),
            }
            alone = alone and (fact.name != "matrix" or self.said & _OF_MATRICES == {"matrix"})
            alone = alone and (fact.name != "random" or not self.said & {"iid", "independent", "law", *LAWS})
            bare = subject.is_letter and not subject.chain.relations and not self.referents.is_defined(subject)
            return template if bare and alone and (not more or fact.name == "random") else ""
        return template

    def _bound(self, subject: Subject, fact: Fact, template: str) -> list[Formula]:
        if not template or not (subject.is_letter or self.setting.supposing):
            return self.miss()
        if fact.name == "two values" and not all(is_number(self.text(each)) for each in fact.values):
            return self.miss()
        is_function = "function" in self.said or (subject.stem in conventions.FUNCTIONS and not subject.family)
        if fact.name == "member":
            if is_function:
                return self.miss()
            if is_space(self.text(fact.values[0])):
                return self._from(template, subject, fact, Force.SHAPE)
        elif fact.name == "within" and (is_function or subject.stem in conventions.FUNCTIONS):
            return self.miss()
        elif subject.text in self.referents.matrices and fact.name != "nonzero":
            definite = _SIGNS.get(fact.name) if "symmetric" in self.said and self.setting.french else None
            return self._from(QUALITIES[definite].template, subject, fact, Force.PROPERTY) if definite else self.miss()
        elif is_function and fact.name not in _SIGNS:
            return self.miss()
        elif fact.name in _SIGNS and (is_function or subject.stem in ("A", "H", "Q", r"\Sigma")):
            template = rf"# \text{{ {fact.name}}}"
        return self._from(template, subject, fact, Force.BOUND)

    def _name(self, subject: Subject, fact: Fact) -> list[Formula]:
        given = self.chain(fact.values[-1]) if fact.values else None
        template, force = QUALITIES[fact.name].template, Force.DEFINITION
        # A name that a formula has given is not given again by a remark.
        given_before = self.referents.is_defined(subject) and not self.setting.supposing
        if subject.equated or given_before or (fact.name == "identity" and subject.stem == "I"):
            return []
        if fact.name.startswith("minimiser"):
            function = given.sides[0].text if given else "f"
            named = size(function.partition("(")[0]) == 1 and ("(" not in function or head(function, function))
            named = named and (
                "(" in function
                or stem_of(function) in conventions.FUNCTIONS
                or not function.islower()
                or "mathcal" in function
            )
            template, force = template if named and subject.is_letter else "", Force.SHAPE
        elif fact.name == "identity":
            template = "# = I"
        elif fact.name == "maps" and given and given.relations:
            return []  # the formula that ends the phrase defines it
        elif fact.name == "mapping" and given and any(each.symbol == "↦" for each in given.relations):
            return [Formula(f"{subject.text} : {given.text.text}", force, subject.chain)]
        elif fact.name == "diagonal of" and given:
            entry = subjects_in(given)[0].member
            template = rf"# = \operatorname{{diag}}({entry})" if names(entry) & conventions.INDICES else ""
        elif fact.name == "diagonal of weights" and (weights := self.referents.roles.get("weights")):
            template = rf"# = \operatorname{{diag}}({weights.member})" if weights.family else ""
        elif fact.name == "that value" and (last := self.referents.last):
            solved = subjects_in(last)[0]
            same = solved.is_letter and solved.stem == subject.stem and solved.text != subject.text
            template = f"# = {last.sides[-1].text}" if same else ""
        return self._from(template, subject, fact, force) if template else self.miss()

    def _limit(self, subject: Subject, fact: Fact) -> list[Formula]:
        value, where = self.chain(fact.values[0]), self.chain(fact.values[1])
        term = subject.chain.sides[-1].text if subject.equated else subject.text
        if self.setting.supposing or where is None or [each.symbol for each in where.relations] != ["→"]:
            return self.miss()
        # The limit of a random quantity, or of one that hides its variable, is not that of its formula.
        if (
            (value and value.relations)
            or not names(where.sides[0].text) & names(term)
            or re.search(r"hat|bar|[XYZ]_", term)
        ):
            return self.miss()
        text = rf"\lim_{{{where.text.text}}} \left( {term} \right) = {self.text(fact.values[0])}"
        return [Formula(text, Force.CLAIM, value or where)]

    # Laws, and what is said of several subjects together

    def _law(self, subject: Subject) -> tuple[list[Formula], list[Fact]]:
        """The law, and the facts that went into it."""
        own = [each for each in self.facts if not each.part]
        named = next((each for each in own if each.name in (*LAWS, "law", "standard normal")), None)
        if named is None:
            drawn = subject.family and subject.stem.isupper() and self.said & {"iid", "sample"}
            if not drawn or not self.referents.law or self.said & {"density", "same law"}:
                return [], []
            law, self.referents.law = self.referents.law, ""
            return [Formula(rf"{subject.text} \sim {law}", Force.PROPERTY, subject.chain)], []
        self.referents.distributed.add(subject.letter)
        law, used = "", [named]
        if named.name == "law":
            law = self.text(named.values[0])
            law = law if re.match(r"[^(]+\(.*\)$|\\chi", law, re.DOTALL) else ""
        elif named.name == "standard normal":
            law = r"\mathcal{N}(0, 1)" if self._is_scalar(subject) else r"\mathcal{N}(0, I)"
        else:
            given = [each for each in self.facts if each.name == EQUALS]
            given = [each for each in given if each.part != "covariance" or len(self.subjects) == 1]
            given += [Fact(EQUALS, ("0",), "mean")] * ("centred" in self.said)
            for parts, template in LAWS[named.name].items():
                taken = [each for part in dict.fromkeys(parts) for each in given if each.part == part]
                values = [self.text(value) for each in taken for value in each.values]
                if not law and len(values) == len(parts):
                    law = _filled(template, "", values)
                    used += [*taken, *(each for each in own if each.name == "centred")]
        if not law:
            return self.miss(), used
        return [Formula(rf"{subject.text} \sim {law}", Force.PROPERTY, subject.chain)], used

    def _density(self, subject: Subject, fact: Fact) -> list[Formula]:
        """With the indicator of where it holds, if that is said."""
        value, *places = (self.chain(each) for each in fact.values)
        variable = subject.stem.lower()
        if value is None or value.relations or variable not in names(value.text.text) or variable == subject.stem:
            return self.miss()
        support = [each.text.text if each.relations else rf"{variable} \in {each.text.text}" for each in places if each]
        body = rf"\left({value.text.text}\right)" + "".join(rf" \mathbf{{1}}_{{{each}}}" for each in support)
        return [Formula(f"{DENSITY}_{{{subject.stem}}}({variable}) = {body}", Force.DEFINITION, subject.chain)]

    def _are_vectors(self, fact: Fact) -> bool:
        several = len(self.subjects) > 1 or self.subjects[0].family
        small = all(each.stem.lower() == each.stem for each in self.subjects)
        return fact.name != "orthogonal to" and several and (small or "vector" in self.said)

    def _joint(self) -> Iterator[str]:
        first, single = self.subjects[0], len(self.subjects) == 1
        listed = ", ".join(each.text for each in self.subjects)
        for fact in (each for each in self.facts if not each.part):
            name = fact.name
            if name == "sample" and first.family and first.stem.lower() != first.stem and "iid" not in self.said:
                name = "iid"
            elif sort_of(fact) != Sort.JOINT and not (name.startswith("ortho") and self._are_vectors(fact)):
                continue
            if (single and not first.family) or (not single and any(each.listed for each in self.subjects)):
                self.missed = True
            elif single and name == "uncorrelated":
                yield rf"\operatorname{{Cov}}({first.letter}_i, {first.letter}_j) = 0"
            elif name.startswith("ortho"):
                pairs = combinations([each.text for each in self.subjects], 2)
                yield from (rf"{one}^\top {other} = 0" for one, other in pairs)
                if single:
                    yield rf"\forall i \neq j, {first.letter}_i^\top {first.letter}_j = 0"
                if name == "orthonormal":
                    yield from (rf"\|{each.member}\| = 1" for each in self.subjects)
            else:
                yield rf"{listed} \text{{ {name}}}"

    # Parts

    def _of_part(self, subject: Subject, fact: Fact) -> list[Formula]:
        if fact.name == NAMES:
            chain = self.chain(fact.values[0]) if fact.values else None
            owners = subjects_in(chain) if chain else self.referents.topic
            sample = self.referents.roles.get("variables")
            if not chain and sample and fact.part in ("sum", "mean", "average") and not any(x.family for x in owners):
                owners = [sample] if fact.values or _BARRED.fullmatch(subject.text) else owners
            if not chain and fact.part in ("columns", "rows") and not any(each.stem.isupper() for each in owners):
                owners = self.referents.matrix()
            if subject.equated or (self.referents.is_defined(subject) and not self.setting.supposing):
                return []
            if fact.part in _PAIRS and len(self.subjects) == 2:
                fact = fact._replace(part=_PAIRS[fact.part][self.subjects.index(subject)])
            return self._named_part(owners[0], fact.part, subject) if len(owners) == 1 else self.miss()
        if sort_of(fact) == Sort.NEUTRAL:
            return []
        if fact.part not in PARTS:
            return self._of_inner_part(subject, fact)
        if fact.name == EQUALS:
            return self._valued_part(subject, fact)
        template = QUALITIES[fact.name].template
        if fact.part in ("columns", "rows"):
            template = (OF_COLUMNS if fact.part == "columns" else OF_ROWS).get(fact.name, "")
            if not template and fact.name in (*_OF_MATRICES, "format", "fixed"):
                return self._of_whole(subject, fact._replace(part=""))
            if fact.name == "vector":
                return []
            return (
                self._from(template, subject, fact, Force.PROPERTY) if template and subject.is_letter else self.miss()
            )
        if fact.part == "gradient" and fact.name == "lipschitz by":
            return self._from(QUALITIES["smooth by"].template, subject, fact, Force.PROPERTY)
        if fact.part == "entries" and fact.name == "real":
            return []
        values = [each.values for each in self.facts if each.part == fact.part and each.name == EQUALS]
        term = _filled(PARTS[fact.part][1], subject.member, (), subject.letter)
        if values and (chain := self.chain(values[0][-1])):
            term = subjects_in(chain)[0].member
        elif fact.part == "entries" and subject.is_letter and not subject.family:
            is_vector = "vector" in self.said or (subject.stem.islower() and self._is_scalar(subject))
            is_diagonal = "diagonal" in self.said and fact.name != "sums to"
            term = f"{subject.text}_{{ii}}" if is_diagonal else f"{subject.text}_i" if is_vector else ""
        if (
            sort_of(fact) != Sort.BOUND
            or not (term and template)
            or (fact.name == "sums to" and fact.part != "entries")
        ):
            return self.miss()
        return self._from(template, subject, fact, Force.BOUND, term)

    def _of_inner_part(self, subject: Subject, fact: Fact) -> list[Formula]:
        value = self.text(fact.values[0]) if fact.name == EQUALS else {"unit": "1", "zero": "0"}.get(fact.name)
        if value and fact.part in ("columns norm", "rows norm"):
            template = (OF_COLUMNS if fact.part == "columns norm" else OF_ROWS)["unit"].removesuffix("1") + value
        elif value == "0" and fact.part in ("columns mean", "columns sum"):
            template = OF_COLUMNS["centred"]
        else:
            return self.miss()
        return self._from(template, subject, fact, Force.PROPERTY)

    def _named_part(self, owner: Subject, part: str, name: Subject) -> list[Formula]:
        plain = name.untransposed()
        if part in ("columns", "rows"):
            if not plain.family or not owner.is_letter or owner.family or owner.stem.lower() == owner.stem:
                return self.miss()
            self.referents.roles["columns"] = self.referents.matrices[owner.text] = owner
            if part == "columns" and plain.letter != owner.text:
                self.referents.columns[plain.letter] = owner.text
            value = rf"{owner.text}_{{i,:}}^\top" if part == "rows" else rf"{owner.text}_{{:,i}}"
            # X_j is already read as a column of X.
            same = plain.letter == owner.text
            if same and part == "rows":
                return self.miss()
            return [] if same else [Formula(f"{plain.letter}_i = {value}", Force.DEFINITION, name.chain)]
        barred = _BARRED.fullmatch(name.text)
        if barred and part in ("mean", "average") and barred["letter"].strip("{ }") == owner.letter:
            # A bar with no subscript is already read as the average.
            count = barred["count"]
            text = rf"{name.text} = \frac{{1}}{{{count}}} \sum_{{i=1}}^{{{count}}} {owner.letter}_i"
            return [Formula(text, Force.DEFINITION, name.chain)] if count else []
        term = _filled(PARTS[part][1], owner.member, (), owner.letter)
        if part == "eigenvalues":
            # The eigenvalues are taken in decreasing order.
            if not name.family or re.search(r"\\le|<", name.text):
                return self.miss()
            return [Formula(f"{name.letter}_i = {term}", Force.DEFINITION, name.chain)]
        if (part in ("sum", "average") and not owner.family) or not term or not name.is_letter or name.family:
            return self.miss()
        if part in _MOMENTS and (owner.family or not self._is_random(owner)):
            return self.miss()
        if part in _MOMENTS:
            return [Formula(f"{term} = {name.text}", Force.PROPERTY, name.chain)]
        return [Formula(f"{name.text} = {term}", Force.DEFINITION, name.chain)]

    def _valued_part(self, subject: Subject, fact: Fact) -> list[Formula]:
        chain, value = self.chain(fact.values[0]), self.text(fact.values[0])
        if fact.part in ("columns", "rows", "eigenvalues", "least", "greatest", "average"):
            named = subjects_in(chain) if chain else []
            return self._named_part(subject, fact.part, named[0]) if len(named) == 1 else self.miss()
        if fact.part == "sum" and not subject.family and not _is_vector(self.subjects):
            return self.miss()
        if fact.part == "covariance" and len(self.subjects) > 1:
            return self.miss()  # it may be that of one with the other
        term = _filled(PARTS[fact.part][1] or self._bias(subject, fact), subject.member, (), subject.letter)
        if fact.part == "deviation" and size(value) == 1 and not is_number(value):
            term, value = _filled(PARTS["variance"][1], subject.member), f"{value}^2"
        # The mean of data is no expectation.
        data = fact.part in _MOMENTS and subject.stem in ("x", "y") and not self._is_random(subject)
        data = data or (fact.part in _MOMENTS and size(subject.member.removesuffix("^2")) > 1)
        if not term or data or syntax(value) is None:
            return self.miss()
        is_name = len(names(value)) <= 2 and size(value) <= 2 and _NAME.fullmatch(value) and not is_number(value)
        known = self.referents.is_defined(subject) or subject.letter in self.referents.distributed
        noise = self.referents.roles.get("noise")
        stated = (
            fact.asserted and fact.part in _MOMENTS and not is_name and not (noise and noise.letter == subject.letter)
        )
        known = known or bool(_ESTIMATE.match(subject.text)) or stated
        if chain and chain.relations and chain.relations[0].symbol == "=" and size(value) > 1 and not is_number(value):
            return []  # the formula has a left side of its own
        if self.setting.supposing or not known or (is_name and fact.part == "rank"):
            return [Formula(f"{term} = {value}", Force.BOUND, subject.chain)]
        return [Formula(f"{term} = {value}", Force.CLAIM, chain)] if chain else []

    def _bias(self, subject: Subject, fact: Fact) -> str:
        """An accent on θ estimates θ, unless the text has a θ* or a θ₀."""
        stem, written = subject.stem, self.referents.written
        rivals = any(name.startswith((f"{stem}^", f"{stem}_0", f"{stem}_{{0", f"{stem}*")) for name in written)
        accented = _ESTIMATE.match(subject.text) and "^" not in subject.text
        return (
            rf"\mathbb{{E}}[#] - {stem}" if fact.part == "bias" and accented and stem in written and not rivals else ""
        )
