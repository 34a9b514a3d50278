"""The functions that an expression may have."""

from collections.abc import Callable

import sympy
from sympy import Expr
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from hugoniot.errors import InputError

SAME_NAMES = (
    "exp log sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc atan2 floor"
)
# By their names in a case.
FUNCTIONS = {getattr(sympy, name): name for name in SAME_NAMES.split()}
FUNCTIONS |= {sympy.ceiling: "ceil", sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max"}
STEPS = (sympy.sign, sympy.Heaviside, sympy.floor, sympy.ceiling)
STRUCTURE = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Piecewise, ExprCondPair)
LOGIC = (sympy.Rel, BooleanAtom, BooleanFunction)

IN_OTHER_WORDS: dict[type, Callable[..., Expr]] = {
    sympy.sec: lambda x: 1 / sympy.cos(x),
    sympy.csc: lambda x: 1 / sympy.sin(x),
    sympy.cot: lambda x: sympy.cos(x) / sympy.sin(x),
    sympy.sech: lambda x: 1 / sympy.cosh(x),
    sympy.csch: lambda x: 1 / sympy.sinh(x),
    sympy.coth: lambda x: 1 / sympy.tanh(x),
    sympy.sinc: lambda x: sympy.Piecewise((1, sympy.Eq(x, 0)), (sympy.sin(x) / x, True)),
    sympy.Mod: lambda x, y: x - y * sympy.floor(x / y),
}


def check_real(number: Expr) -> Expr:
    if not number.is_real:
        raise InputError(f"{number} is not a finite real number")
    return number


def in_plain_terms(expression: Expr) -> Expr:
    """With only what the printers know, at its top. Raises `InputError`."""
    if isinstance(expression, sympy.Sum | sympy.Product):
        expression = expression.doit(deep=False)
    if type(expression) in IN_OTHER_WORDS:
        return IN_OTHER_WORDS[type(expression)](*expression.args)
    is_leaf = isinstance(expression, Expr) and (expression.is_Symbol or expression.is_number)
    if is_leaf and expression.is_number:
        check_real(expression)
    if not (is_leaf or isinstance(expression, (*FUNCTIONS, *STEPS, *STRUCTURE, *LOGIC))):
        raise InputError(f"{type(expression).__name__} is not available")
    return expression
