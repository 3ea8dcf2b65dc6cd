"""A verdict depends on the mathematics alone."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from random import Random

from proofs.checking.claims import decide
from proofs.checking.verdict import Status
from proofs.formula import Apply, Bind, Op, Problem, Shape, Var, apply, bind, transform, walk
from proofs.library import read_problem

CASES = 10
MIRRORS = {Op.EQ: Op.EQ, Op.NE: Op.NE, Op.IFF: Op.IFF, Op.LE: Op.GE, Op.GE: Op.LE, Op.LT: Op.GT, Op.GT: Op.LT}
SCRIPT = """
import json, sys, proofs
print(json.dumps([proofs.check_claim(claim, given).as_json("en") for claim, given in json.load(sys.stdin)]))
"""


def renamed(formula, names):
    def letter(var):
        shape = Shape(*(dim if isinstance(dim, int) else renamed(dim, names) for dim in var.shape))
        return replace(var, name=names.get(var.name, var.name), shape=shape)

    def visit(node):
        match node:
            case Var():
                return letter(node)
            case Bind(binder, var, domain, where, body):
                return bind(binder, letter(var), visit(domain), visit(body), visit(where))
            case Apply(op, args):
                return apply(op, *map(visit, args))
        return visit(node.body) if hasattr(node, "body") else node

    return visit(formula)


def mirrored(formula):
    def mirror(node):
        return apply(MIRRORS[node.op], *node.args[::-1]) if isinstance(node, Apply) and node.op in MIRRORS else node

    return transform(formula, mirror)


def variant(truths, seed):
    """A true claim, or on odd rounds the same without its hypotheses, which often makes it false."""
    problem = read_problem(*truths[seed * 7 % len(truths)])
    return Problem(problem.claim) if (seed + seed // len(truths)) % 2 else problem


def test_renaming_letters_changes_no_verdict(truths, seed):
    problem = variant(truths, seed)
    formulas = [problem.claim, *problem.hypotheses]
    old = sorted({node.name for formula in formulas for node in walk(formula) if isinstance(node, Var)} | {"d", "m"})
    names = dict(zip(old, Random(seed).sample("abcdghjkmnpqrstuvwxyz", len(old)), strict=True))
    claim, *hypotheses = (renamed(formula, names) for formula in formulas)
    assert decide(Problem(claim, tuple(hypotheses))).status == decide(problem).status


def test_swapping_sides_changes_no_verdict(truths, seed):
    problem = variant(truths, seed)
    swapped = Problem(mirrored(problem.claim), tuple(map(mirrored, problem.hypotheses[::-1])))
    assert decide(swapped).status == decide(problem).status


def test_verdicts_are_the_same_in_every_process_and_in_any_order(truths):
    cases = truths[::3] + [(claim.replace("=", "= 2", 1), given) for claim, given in truths[::4]]

    def verdicts(hash_seed, order):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        text = json.dumps(cases[::order])
        output = subprocess.check_output([sys.executable, "-c", SCRIPT], input=text, env=environment, text=True)
        return json.loads(output)[::order]

    first = verdicts("1", 1)
    assert {Status.PROVED, Status.REFUTED} <= {verdict["status"] for verdict in first}
    assert verdicts("2", -1) == first
