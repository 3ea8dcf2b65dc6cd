"""What a subscript, a quantifier or a set-builder binds, and over which set."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from proofs.formula import (
    INFINITY,
    SCALAR,
    Binder,
    Dim,
    Expr,
    Op,
    Sort,
    Var,
    apply,
    indices,
    is_op,
    meaning,
    name_in,
    num,
)
from proofs.notation import algebra
from proofs.notation.errors import no_variable, unknown_notation, unreadable
from proofs.notation.meaning import bound_letters, conventions, definitions, index_sets
from proofs.notation.meaning.context import Context, Revision
from proofs.notation.meaning.ellipses import at_least, run_of
from proofs.notation.names import name_of, squared_name, stem
from proofs.notation.scope import PLAIN, Standing
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    coordinate_sets,
    core,
    is_group,
    is_statement,
    joined,
    letters,
    links,
    nodes,
    over,
    parts_of,
    statements,
)

_FAMILIES = (("x", "y", "z"), ("a", "b", "c"), ("u", "v", "w"), ("s", "t"), ("i", "j"))
_ORDER = {"<": 1, "≤": 0, ">": 1, "≥": 0}


def relation(left: Node, symbol: str, right: Node) -> Node:
    return over(Kind.CHAIN, [left, Node(Kind.SYMBOL, symbol, (), right.span), right])


def is_membership(node: Node) -> bool:
    return (
        node.kind == Kind.CHAIN
        and len(node.args) == 3
        and node.args[1].text == "∈"
        and name_of(node.args[0]) is not None
    )


def conditions(parts: Sequence[Node]) -> list[Node]:
    """A list as separate statements: `i = 1, …, n` is a membership, and `a, b > 0` is two statements."""
    found: list[Node] = []
    waiting: list[Node] = []
    parts = [each for part in parts for each in (statements(part) if part.text == "and" else [part])]
    at = 0
    while at < len(parts):
        part = parts[at]
        at += 1
        if not is_statement(part):
            waiting.append(part)
            continue
        end = next((k for k in range(at, len(parts)) if name_of(parts[k]) is None), len(parts))
        if end < len(parts) and _is_split_range(part, parts[end]):
            found += [
                over(Kind.CHAIN, [*part.args[:2], each, *parts[end].args[1:]])
                for each in (part.args[2], *parts[at:end], parts[end].args[0])
            ]
            at = end + 1
            continue
        if part.kind == Kind.CHAIN and len(part.args) == 3 and part.args[1].text == "=":
            part, at = _enumerated(part, parts, at)
        if waiting == [DOTS] and found:
            found += [DOTS, part]
        elif DOTS in waiting or (waiting and _is_joint(part)):
            subject = over(Kind.LIST, [*waiting, _subject(part)], ",")
            found.append(_about(part, subject))
        elif waiting and part.kind == Kind.CHAIN and _is_shared(waiting, part):
            found += [*(_about(part, each) for each in waiting), part]
        else:
            found += [*waiting, part]
        waiting = []
    return found + waiting


def _is_joint(statement: Node) -> bool:
    chain = statement.kind == Kind.CHAIN
    return statement.kind == Kind.PROPERTY or (chain and statement.args[1].text in ("∼iid", "∼ind"))


def with_trailing_ranges(parts: Sequence[Node]) -> Node | None:
    """`x_i > 0, i = 1, …, n` as a statement about every i."""
    ranges = [each for each in parts if is_membership(each) and each.args[0].text in conventions.INDICES]
    rest = [each for each in parts if each not in ranges]
    if not ranges or not rest or list(parts[: len(rest)]) != rest:
        return None
    body = joined(Kind.LIST, rest, ",")
    if not all(each.args[0].text in letters(body) for each in ranges):
        return None
    return over(Kind.QUANTIFIED, [joined(Kind.LIST, ranges, ","), body], "∀")


def _is_split_range(first: Node, second: Node) -> bool:
    """`1 ≤ i, j ≤ n`."""
    chains = all(
        each.kind == Kind.CHAIN and len(each.args) == 3 and each.args[1].text in "<≤" for each in (first, second)
    )
    if not chains or letters(first.args[0]) or not first.args[2].kind == second.args[0].kind == Kind.NAME:
        return False
    names = {stem(first.args[2].text), stem(second.args[0].text)}
    greek = {name for name in names if name.startswith("\\")} - conventions.INDICES
    if names & (conventions.INDICES | conventions.COUNTS) and (greek or names & {"x", "y", "z"}):
        return False
    if greek and greek != names:
        raise unreadable(
            "these bounds may hold for one letter each or for both: write them apart",
            "ces bornes peuvent valoir pour une lettre chacune ou pour les deux : écrivez-les séparément",
            over(Kind.LIST, [first, second]).span,
        )
    return first.args[2] != second.args[0]


def _subject(statement: Node) -> Node:
    return _subject(statement.args[0]) if statement.args[0].kind == Kind.PROPERTY else statement.args[0]


def _about(statement: Node, subject: Node) -> Node:
    first = _about(statement.args[0], subject) if statement.args[0].kind == Kind.PROPERTY else subject
    return over(statement.kind, [first, *statement.args[1:]], statement.text)


def _is_shared(waiting: Sequence[Node], chain: Node) -> bool:
    """`a, b > 0` shares its relation; `j, |β_j| > λ` and `j, j ≠ k` only name a variable first."""
    subject = chain.args[0]
    primed = subject.kind in (Kind.POSTFIX, Kind.SUB, Kind.SUP) and core(subject) in waiting
    return (primed or letters(chain).isdisjoint(each.text for each in waiting)) and (
        name_of(chain.args[0]) is None
    ) == (name_of(waiting[0]) is None)


def _enumerated(equation: Node, parts: Sequence[Node], at: int) -> tuple[Node, int]:
    subject, _, first = equation.args
    end = at
    while (
        end < len(parts)
        and not is_statement(parts[end])
        and (parts[end].kind == Kind.NUMBER or DOTS in parts[end - 1 : end + 1])
    ):
        end += 1
    if first.kind == Kind.INFIX and first.text == ":":
        return relation(subject, "∈", first), at
    if end == at or (parts[end - 1] == DOTS and end < len(parts)):
        return equation, at
    return relation(subject, "∈", over(Kind.GROUP, [over(Kind.LIST, [first, *parts[at:end]], ",")], "{}")), end


def subjects(ctx: Context, found: Sequence[Node], body: Sequence[Node], pairs: bool = False) -> list[Node]:
    """The variables that these conditions introduce. With `pairs`, `i < j` may introduce both."""
    bound: list[Node] = []
    for each in found:
        pair = each.args[0] if each.kind == Kind.CHAIN and each.args[1].text == "∈" else each
        if is_group(pair, "()") and pair.args[0].kind == Kind.LIST and all(map(name_of, pair.args[0].args)):
            new = list(pair.args[0].args)
        elif each.kind != Kind.CHAIN:
            new = [each] if not is_statement(each) else []
        elif len(each.args) > 3 and each.args[0].text not in conventions.INDICES:
            new = [
                side
                for side in each.args[2:-1:2]
                if name_of(side) and (side.text not in ctx.bound or len(each.args) == 5)
            ]
        elif bound and each.args[1].text != "∈" and not letters(each).isdisjoint(part.text for part in bound):
            new = []
        else:
            new = [side for side in (each.args[0], each.args[-1]) if name_of(side)][:1]
            if new and new[0] is not each.args[0] and letters(each.args[0]):
                new = []
            others = [side for side in each.args[2::2] if pairs and new and _is_also_bound(ctx, side, each, body)]
            new += others
        bound += [node for node in new if node not in bound]
    if not bound:
        shared = [
            node
            for each in found
            for node in nodes(each)
            if node.kind == Kind.NAME and any(node.text in letters(part) for part in body)
        ]
        bound = sorted(
            shared, key=lambda node: (node.text not in conventions.INDICES, node.text not in conventions.VARIABLES)
        )[:1]
    if not bound:
        raise no_variable()
    refuse_strays(ctx, bound, found, body)
    return bound


def refuse_strays(ctx: Context, bound: Sequence[Node], found: Sequence[Node], body: Sequence[Node]) -> None:
    """The y of max_{x + y = 1} xy and the t of {y : y = t², t ∈ ℝ} are written nowhere else, so may be bound too."""
    kin = {name for family in _FAMILIES for name in family if any(each.text in family for each in bound)}
    written = frozenset().union(*map(letters, body))
    ranged = {each.args[0].text for each in found if is_membership(each)}
    for node in (node for each in found for node in nodes(each) if node.kind == Kind.NAME and node not in bound):
        suspect = node.text in ranged or node.text in kin & written
        known = ctx.unfolding or node.text in ctx.bound or ctx.scope.knows(node.text)
        if suspect and not known and not occurs_free(node, ctx.root, [*found, *body]):
            raise unreadable(
                "this letter may be bound too: list each bound letter first, as in max_{x, y : …}, or declare it",
                "cette lettre est peut-être liée aussi : listez-les d'abord, comme max_{x, y : …}, ou déclarez-la",
                node.span,
            )


def _is_also_bound(ctx: Context, side: Node, condition: Node, body: Sequence[Node]) -> bool:
    if side.text not in conventions.INDICES or side.text in ctx.bound or ctx.scope.knows(side.text):
        return False
    inside = sum(node == side for part in body for node in nodes(part))
    return inside > 0 and (bool(ctx.unfolding) or not occurs_free(side, ctx.root, [condition, *body]))


def occurs_free(letter: Node, node: Node, apart: Sequence[Node]) -> bool:
    """Whether a letter is written outside the parts `apart` and outside the other terms that bind it."""
    if any(node is part for part in apart):
        return False
    if node.kind == Kind.QUANTIFIED and letter.text in letters(node.args[0]):
        return False
    if node.kind == Kind.TERM and any(_binds(factor, letter) for factor in node.args):
        return False
    if is_group(node, "{}") and node.args and node.args[0].kind == Kind.INFIX and node.args[0].text in ":|":
        return False
    return node == letter or any(occurs_free(letter, arg, apart) for arg in node.args)


def _binds(factor: Node, letter: Node) -> bool:
    base = factor.args[0] if factor.kind == Kind.SUP else factor
    return base.kind == Kind.SUB and base.args[0].kind == Kind.BIG and letter.text in letters(base.args[1])


@dataclass
class Variables:
    ctx: Context
    names: list[str] = field(default_factory=list)  # as written; empty for the index of a sum
    bound: list[Var] = field(default_factory=list)
    conditions: list[Expr] = field(default_factory=list)

    def bind(self, binder: Binder, body: Expr) -> Expr:
        if self.names and not self.ctx.in_library:
            parts = [body, *self.conditions]
            for var, name in zip(self.bound, self.names, strict=True):
                ranged = any(var in each.children for each in self.conditions)
                bound_letters.refuse_random(self.ctx, var, name, ranged, parts)
            bound_letters.refuse_long_reach(binder, self.bound, body)
            bound_letters.refuse_open_size(self.ctx, binder, self.bound, parts)
        return algebra.closed(binder, self.bound, self.conditions, body)


@contextmanager
def variables(
    ctx: Context,
    formals: Sequence[Node],
    found: Sequence[Node],
    body: Sequence[Node],
    discrete: bool = False,
    exists: bool = False,
) -> Iterator[Variables]:
    """Bind the letters while the body is read. Afterwards an index with no bound has the range that it ran along."""
    result = Variables(ctx, [] if discrete else [ctx.spelled(name_of(each) or "") for each in formals])
    found = [part for each in found for part in _by_coordinates(each)]
    pending = [
        link for each in found if is_statement(each) for link in (links(each) if each.kind == Kind.CHAIN else [each])
    ]
    loose: list[tuple[Var, Expr | None, list[Dim]]] = []
    unstarted: list[tuple[int, Node, Expr, list[Dim]]] = []
    unbounded: list[tuple[Var, Node, list[Dim]]] = []
    subsets: list[tuple[Var, list[Dim]]] = []
    with ExitStack() as stack:
        for position, formal in enumerate(formals):
            member = next((each for each in pending if is_membership(each) and each.args[0] == formal), None)
            unnamed = index_sets.unknown(ctx, member) if member and discrete else None
            domain: Expr | None = unnamed
            if member and not unnamed:
                domain = ctx.read(Node(Kind.GROUP, "∈", member.args[2:], member.args[2].span))
            pending = [each for each in pending if each is not member]
            integer = algebra.holds_integers(domain) if domain else discrete or _is_index(ctx, formal, body)
            if integer and not domain and not discrete and _may_be_real(ctx, formal, found, body):
                integer = False
            low = high = None
            if domain is None and integer:
                low, high, pending = _ends(ctx, formal, formals[position + 1 :], found, pending, discrete)
                domain = None if high is None else apply(Op.RANGE, low or num(1), high)
            last = domain.children[1] if domain is not None and is_op(domain, Op.RANGE) else INFINITY
            resizes = (last == INFINITY or not discrete) and not _picks_entries(ctx, formal, body)
            var, held = _variable(ctx, formal, domain, integer, body, resizes, exists)
            bound_letters.refuse_function(ctx, formal, var, domain, [*found, *body])
            if squared_name(formal) and not any(_is_positive(formal, each) for each in pending):
                domain = algebra.interval(num(0), INFINITY)
            stack.enter_context(definitions.bound_to(ctx, [formal], [var], held))
            ctx.dummies.add(ctx.spelled(name_of(formal) or ""))
            extents = stack.enter_context(ctx.running(var, last))
            result.bound.append(var)
            if unnamed:
                subsets.append((unnamed, extents))
            if not discrete and any(is_statement(each) and formal in nodes(each) for each in found):
                stack.callback(ctx.stated.discard, var)
                ctx.stated.add(var)
            elif not discrete and var.shape == SCALAR:
                unbounded.append((var, formal, extents))
            if high is not None and low is None:
                unstarted.append((len(result.conditions), formal, high, extents))
            if domain is not None:
                result.conditions.append(apply(Op.IN, var, domain))
            elif integer:
                loose.append((var, low, extents))
        result.conditions += [universally(ctx, each) for each in pending]
        yield result
    for at, formal, high, extents in unstarted:
        index, start = result.conditions[at].children[0], _start(ctx, formal, body, bool(extents), discrete)
        inside = apply(Op.LE, index, high) if start is None else apply(Op.IN, index, apply(Op.RANGE, num(start), high))
        result.conditions[at] = inside
    for var, formal, extents in unbounded:
        # After k ∈ ℕ, a bare "for all k" may keep to ℕ.
        declared = [] if extents or ctx.in_library else _declared_sets(ctx, formal)
        if declared and not ctx.choose(("declared range", formal.text), None):
            result.conditions += [apply(Op.IN, var, each) for each in declared]
    for subset, extents in subsets:
        if domain := _natural_range(ctx, None, extents, True):
            ctx.ranges.append(apply(Op.SUBSET, subset, domain))
    for var, low, extents in loose:
        if domain := _natural_range(ctx, low, extents, discrete):
            ctx.ranges += index_sets.group_sizes(var, domain, result.conditions) if discrete and extents else ()
            result.conditions.insert(0, apply(Op.IN, var, domain))


def _is_positive(formal: Node, condition: Node) -> bool:
    zero = Node(Kind.NUMBER, "0")
    return condition in (relation(formal, ">", zero), relation(zero, "<", formal))


def _start(ctx: Context, formal: Node, body: Sequence[Node], picks: bool, discrete: bool) -> int | None:
    """Where an index starts if only its last value is written. None is no start at all.

    It is surely 1 only for an index that does nothing but pick entries, or that is declared to be positive.
    """
    firsts = [each.children[0] for each in map(meaning, _declared_sets(ctx, formal)) if is_op(each, Op.RANGE)]
    letter = ctx.scope.letters.get(formal.text)
    options: list[int | None] = [1, 0]
    if num(1) in firsts:
        return 1
    if letter and letter.standing == Standing.DECLARED:
        options = [0, 1] if num(0) in firsts else [None, 0, 1]
    elif picks and not any(_is_written_as_value(formal, part) for part in body) and not _counts_from_zero(ctx):
        return 1
    elif (discrete or picks) and formal.text in ("i", "j"):
        return options[ctx.choose(("start", formal.text), None, remote=True)]
    return options[ctx.choose(("start", formal.text), None, len(options))]


def _declared_sets(ctx: Context, formal: Node) -> list[Expr]:
    said = (each.args for each in ctx.scope.hypotheses if is_op(each, Op.IN))
    return [members for member, members in said if name_in(member) == formal.text and member.shape == SCALAR]


def _counts_from_zero(ctx: Context) -> bool:
    """Whether some subscript is 0, or starts at 0."""
    below = (each.args[1] for each in nodes(ctx.root) if each.kind == Kind.SUB)
    return any(part.text == "0" for each in below for part in parts_of(each, Kind.CHAIN))


def _is_written_as_value(letter: Node, node: Node) -> bool:
    return node == letter or any(
        _is_written_as_value(letter, arg) for arg in (node.args[:1] if node.kind == Kind.SUB else node.args)
    )


def _may_be_real(ctx: Context, formal: Node, found: Sequence[Node], body: Sequence[Node]) -> bool:
    """Only its name makes k an integer in `max_{0 ≤ k ≤ 1} k(1 − k)`."""
    letter = ctx.scope.letters.get(formal.text)
    if formal.text not in ("k", "l", r"\ell") or (letter and letter.declared and letter.var.integer) or ctx.in_library:
        return False
    counts = ("!", "binom", "…", "sum", "prod", "P", r"\mathbb{P}")
    written = [each for part in body for each in nodes(part)]
    scripted = (each.args[1] for each in written if each.kind in (Kind.SUB, Kind.SUP))
    if any(each.text in counts for each in written) or any(formal in nodes(each) for each in scripted):
        return False
    bounds = [link for each in found if each.kind == Kind.CHAIN for link in links(each) if formal in link.args]
    texts = {"".join(part.text for part in link.args).replace(formal.text, "k") for link in bounds}
    return bool(ctx.choose(("real", formal.text), None, remote=texts.isdisjoint(("k>0", "0<k", "k≤1", "k<1"))))


def _by_coordinates(condition: Node) -> list[Node]:
    """`(a, b) ∈ S × T` as a ∈ S and b ∈ T."""
    match condition:
        case Node(Kind.CHAIN, _, (Node(Kind.GROUP, "()", (Node(Kind.LIST, _, names),)), Node(_, "∈"), whole)):
            if len(sides := coordinate_sets(whole, len(names))) == len(names) and DOTS not in names:
                return [relation(name, "∈", side) for name, side in zip(names, sides, strict=True)]
    return [condition]


def universally(ctx: Context, statement: Node) -> Expr:
    """A statement holds for every value of an index that is written nowhere else: `{z : z_j ≥ 0}`."""
    own = [
        letter
        for letter in dict.fromkeys(
            node for node in nodes(statement) if node.kind == Kind.NAME and node.text in conventions.INDICES
        )
        if letter.text not in ctx.bound and not ctx.scope.knows(letter.text) and _is_subscript(letter, statement)
        if occurs_free(letter, statement, []) and (ctx.unfolding or not occurs_free(letter, ctx.root, statement.args))
    ]
    if not own:
        return ctx.truth(statement)
    with variables(ctx, own, [], [statement]) as bound:
        value = ctx.truth(statement)
    return bound.bind(Binder.FORALL, value) if value.free.issuperset(bound.bound) else value


def _is_subscript(letter: Node, statement: Node) -> bool:
    return any(
        node.kind == Kind.SUB and node.args[0].kind != Kind.BIG and letter.text in letters(node.args[1])
        for node in nodes(statement)
    )


def _natural_range(ctx: Context, low: Expr | None, extents: Sequence[Dim], needed: bool) -> Expr | None:
    if not extents:
        if low is None and needed:
            definitions.extent(extents)
        return None if low is None else apply(Op.RANGE, low, INFINITY)
    size = next((dim for dim in extents if not ctx.is_unknown(dim)), extents[0])
    for dim in extents:
        if dim != size and isinstance(dim, Var) and ctx.is_unknown(dim):
            raise Revision(ctx.guess.with_size(dim, size))
    return indices(size) if low is None else apply(Op.RANGE, low, indices(size).args[1])


def _is_index(ctx: Context, formal: Node, body: Sequence[Node]) -> bool:
    known = ctx.letters.get(formal.text)
    if known and (known.var.integer or known.declared) and formal.text not in conventions.INDICES:
        return known.var.integer
    functions = [
        name
        for name, found in ctx.scope.definitions.items()
        if all(
            each.subscripts and not any(definitions.is_index(x, each.body) for x in each.subscripts) for each in found
        )
    ]
    is_real = known and known.standing == Standing.DECLARED and not known.var.integer and not ctx.in_library
    test = definitions.is_used_as_index if is_real else definitions.is_index
    return any(test(formal, part, functions) for part in body)


def _ends(
    ctx: Context, formal: Node, later: Sequence[Node], found: Sequence[Node], pending: list[Node], discrete: bool
) -> tuple[Expr | None, Expr | None, list[Node]]:
    """The first and last value of an index, from inequalities. In `1 ≤ i < j ≤ n`, both run from 1 to n."""
    ends: list[Expr | None] = [None, None]
    for chain in found:
        sides, symbols = chain.args[::2], [symbol.text for symbol in chain.args[1::2]]
        if chain.kind != Kind.CHAIN or formal not in sides:
            continue
        if symbols == ["="] and sides[0] == formal:
            ends[0], pending = ctx.integer(sides[1]), [each for each in pending if each != chain]
        for link, end in ((links(chain)[0], sides[0]), (links(chain)[-1], sides[-1])):
            symbol = link.args[1].text
            if symbol not in _ORDER or end == formal or end in later:
                continue
            upper = (symbol in "<≤") == (end is sides[-1])
            # In Σ_{n ≤ x}, nothing makes x an integer.
            reals = [each for each in letters(end) & conventions.REALS if each in ("x", "y") or ctx.scope.knows(each)]
            read = ctx.value if reals else ctx.count_or_power
            ctx.presumed += sorted(reals) if reals and not algebra.is_integer(ctx.value(end)) and discrete else ()
            if ends[upper] is None and (algebra.is_integer(value := read(end)) or end.text == "∞"):
                ends[upper] = (
                    value if end.text == "∞" else algebra.shifted(value, -_ORDER[symbol] if upper else _ORDER[symbol])
                )
                pending = [each for each in pending if each != link or formal not in link.args]
    if ends[1] is not None:
        at_least(ctx, ends[1], ends[0] or num(1))
    return ends[0], ends[1], pending


def _picks_entries(ctx: Context, formal: Node, body: Sequence[Node]) -> bool:
    """Whether the letter is an index of an array, as in x_n. In X̄_n, S_n and I_n it is a size."""
    return any(
        node.kind == Kind.SUB
        and node.args[1] == formal
        and (array := ctx.value_of(ctx.spelled(node.args[0].text))) is not None
        and array.shape != SCALAR
        for part in body
        for node in nodes(part)
    )


def _variable(
    ctx: Context, formal: Node, domain: Expr | None, integer: bool, body: Sequence[Node], resizes: bool, exists: bool
) -> tuple[Var, frozenset[str]]:
    name = name_of(formal)
    if square := squared_name(formal):
        return Var(square), frozenset()
    if name is None:
        raise unknown_notation(formal.span)
    if formal.kind == Kind.SUB and definitions.entry_of(ctx, formal):
        return Var(name), frozenset()
    name = ctx.spelled(name)
    if domain is not None or integer:
        like = Var(name, shape=SCALAR if domain is None else domain.shape, integer=integer)
    else:
        current = ctx.read(formal) if name not in ("e", r"\pi", "I") or ctx.knows(name) else ctx.introduce(name)
        like = Var(name, shape=current.shape) if current.sort == Sort.VALUE else Var(name)
    if _is_held(ctx, name, like, body, exists):
        return ctx.new_variable(name, like, captures=False), frozenset({name})
    return ctx.new_variable(name, like, resizes=resizes), frozenset()


def _is_held(ctx: Context, name: str, like: Var, body: Sequence[Node], exists: bool) -> bool:
    """Whether the definitions in the body keep the outer value of a letter, as z = x − ηg does in min_x ‖x − z‖."""
    written = {ctx.spelled(text) for part in body for node in nodes(part) if (text := name_of(node))}
    through = [each for text in written for each in ctx.scope.definitions.get(text, ()) if name in each.uses]
    if not through:
        return False
    outer = ctx.letters.get(name)
    if outer is not None and outer.declared and replace(outer.var, random=False) != like:
        return True
    if exists and name in written:
        # After m = 2k + 1, "∃k, m = 2k" may well speak of another k.
        return not ctx.choose(("held", name), None)
    both = name in written and all(each.form == PLAIN for each in through) and not like.integer
    # It is compared with its own definition only if that is a fixed point of reference.
    sums = [
        letters(node)
        for part in body
        for node in nodes(part)
        if node.kind == Kind.SUM and not any(each.kind == Kind.GROUP for each in nodes(node))
    ]
    beside = any(name in found and each.name in found for found in sums for each in through)
    return both and ctx.choose(("held", name), None, remote=True) != beside


def ranged(ctx: Context, listed: Node) -> tuple[Node, Node, Node]:
    """`x_1, …, x_n` as an index, its membership, and the general term."""
    run = run_of(listed.args)
    if run.before or run.after:
        raise unknown_notation(listed.span)
    members = over(Kind.GROUP, [over(Kind.LIST, [run.first, replace(DOTS, span=run.first.span), run.last], ",")], "{}")
    return run.index, relation(run.index, "∈", members), run.term
