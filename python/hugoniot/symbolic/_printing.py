"""Prints expressions in what C++ and a case's expressions have in common."""

from collections.abc import Callable

import sympy
from sympy import Expr, Symbol

from hugoniot.errors import InputError
from hugoniot.symbolic._functions import FUNCTIONS, check_real, in_plain_terms

# How tightly a text binds.
LOOSE, SUM, PRODUCT, ATOM = range(4)
Text = tuple[str, int]


def as_branches(expression: Expr) -> Expr:
    """Functions that C++ lacks, as choices."""
    x = expression.args[0]
    if isinstance(expression, sympy.sign):
        return sympy.Piecewise((1, x > 0), (-1, x < 0), (0, True))
    if isinstance(expression, sympy.Heaviside):
        return sympy.Piecewise((1, x > 0), (0, x < 0), (expression.args[1], True))
    # SymPy may have made it of another, as it makes cot of tan.
    return in_plain_terms(expression)


class Printer:
    """As a case has them."""

    def __init__(self, name: Callable[[Symbol], str]) -> None:
        self._name = name

    def __call__(self, expression: Expr, binding: int = LOOSE) -> str:
        """In brackets unless it binds at least that tightly."""
        text, own = self._text(expression)
        return text if own >= binding else f"({text})"

    def number(self, value: float) -> Text:
        return repr(value).removesuffix(".0"), ATOM if value >= 0 else SUM

    def call(self, name: str, arguments: list[str]) -> str:
        return f"{name}({', '.join(arguments)})"

    def power(self, base: Expr, exponent: Expr) -> Text:
        return f"{self(base, ATOM)}^{self(exponent, ATOM)}", PRODUCT

    def other_function(self, expression: Expr) -> Text:
        return self._text(as_branches(expression))

    def _text(self, expression: Expr) -> Text:
        if expression.is_Symbol:
            return self._name(expression), ATOM
        if not isinstance(expression, Expr):
            return self._condition(expression)
        if expression.is_number:
            return self.number(float(check_real(expression)))
        if expression.is_Add:
            return self._sum(expression), SUM
        if expression.is_Mul:
            return self._product(expression)
        if expression.is_Pow:
            if expression.exp == sympy.S.Half:
                return self.call("sqrt", [self(expression.base)]), ATOM
            if expression.exp == -1:
                return f"1 / {self(expression.base, ATOM)}", SUM
            return self.power(expression.base, expression.exp)
        if expression.is_Piecewise:
            return self._choice(expression), LOOSE
        if type(expression) in FUNCTIONS:
            return self.call(FUNCTIONS[type(expression)], [*map(self, expression.args)]), ATOM
        return self.other_function(expression)

    def _sum(self, expression: Expr) -> str:
        terms = sorted(expression.args, key=lambda term: bool(term.as_coeff_Mul()[0] < 0))
        text = self(terms[0], SUM)
        for term in terms[1:]:
            is_negative = term.as_coeff_Mul()[0] < 0
            text += f" - {self(-term, PRODUCT)}" if is_negative else f" + {self(term, PRODUCT)}"
        return text

    def _product(self, expression: Expr) -> Text:
        factor, rest = expression.as_coeff_Mul()
        factors = [] if abs(factor) == 1 else [abs(factor)]
        text = " * ".join(self(each, PRODUCT) for each in (*factors, *sympy.Mul.make_args(rest)))
        return (f"-{text}", SUM) if factor < 0 else (text, PRODUCT)

    def _choice(self, expression: Expr) -> str:
        *cases, (otherwise, last) = expression.args
        if last != sympy.true:
            raise InputError(f"{expression} needs a last case whose condition is True")
        return "".join(
            f"{self(test, SUM)} ? {self(value, SUM)} : " for value, test in cases
        ) + self(otherwise, SUM)

    def _condition(self, test: Expr) -> Text:
        if test.is_Relational:
            return f"{self(test.lhs, SUM)} {test.rel_op} {self(test.rhs, SUM)}", LOOSE
        if isinstance(test, sympy.And | sympy.Or):
            word = " && " if isinstance(test, sympy.And) else " || "
            return word.join(self(each, SUM) for each in test.args), LOOSE
        if isinstance(test, sympy.Not):
            return f"!{self(test.args[0], ATOM)}", SUM
        if test in (sympy.true, sympy.false):
            return self.number(float(bool(test)))
        return self._condition(test.to_nnf())
