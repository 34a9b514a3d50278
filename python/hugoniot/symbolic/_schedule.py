"""Orders a long computation so that few values are alive at a time, which spares a GPU's registers.

A sum is built up term by term, so that its operands need not all exist at once.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from hugoniot.symbolic._named import symbols_in


@dataclass(eq=False)
class Term:
    of: Symbol
    value: Expr
    operands: list[Symbol]


class Schedule:
    """`steps` has each term after all terms of its operands. Symbols without a definition are there
    from the start."""

    def __init__(self, definitions: Mapping[Symbol, Expr], results: list[Symbol]) -> None:
        self._waiting = {
            symbol: [
                Term(symbol, term, [each for each in symbols_in(term) if each in definitions])
                for term in sympy.Add.make_args(definition)
            ]
            for symbol, definition in definitions.items()
        }
        self._readers: dict[Symbol, list[Term]] = defaultdict(list)
        for terms in self._waiting.values():
            for term in terms:
                for operand in term.operands:
                    self._readers[operand].append(term)
        self._begun: set[Symbol] = set()
        self.steps: list[Term] = []
        for result in results:
            self._finish(result)

    def _missing(self, term: Term) -> int:
        return sum(bool(self._waiting[each]) for each in term.operands)

    def _finish(self, symbol: Symbol) -> None:
        while terms := self._waiting[symbol]:
            term = min(terms, key=self._missing)
            for operand in term.operands:
                self._finish(operand)
            if term in terms:
                self._take(term)

    def _is_free(self, term: Term) -> bool:
        """Whether it can be taken now, with no more values alive afterwards."""
        if self._missing(term):
            return False
        return term.of in self._begun or any(len(self._readers[s]) == 1 for s in term.operands)

    def _take(self, term: Term) -> None:
        self.steps.append(term)
        self._waiting[term.of].remove(term)
        self._begun.add(term.of)
        for operand in term.operands:
            self._readers[operand].remove(term)
        near = [*self._waiting[term.of], *self._readers[term.of]]
        for other in near + [each for operand in term.operands for each in self._readers[operand]]:
            if other in self._waiting[other.of] and self._is_free(other):
                self._take(other)
