"""Turns expressions into the statements of a C++ function."""

import functools
import itertools
import operator
import re
import textwrap
from collections.abc import Mapping

import sympy
from sympy import Expr, Symbol

from hugoniot.symbolic._functions import FUNCTIONS
from hugoniot.symbolic._lowering import EXTREMES, LONGEST_PRODUCT, Inverse, Root
from hugoniot.symbolic._named import Named, needed_by
from hugoniot.symbolic._printing import ATOM, PRODUCT, SUM, Printer, Text
from hugoniot.symbolic._schedule import Schedule

WIDTH = 100
# sympy.cse skips new symbols whose name an expression has, as it may the empty one.
UNNAMED = " "
KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return
co_yield compl concept const const_cast consteval constexpr constinit continue decltype default
delete do double dynamic_cast else enum errno explicit export extern false float for friend goto if
inline int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private
protected public register reinterpret_cast requires return short signed sizeof static static_assert
static_cast struct switch template this thread_local throw true try typedef typeid typename typeof
union unix unsigned using virtual void volatile while xor xor_eq
"""
# What a header uses, and the members that the engine looks for.
TAKEN = """
Cell Dim Equation Real State admissible axis boundary_kinds cell change coarsen_cells declare derive
diagnose diagnostics fabs fields flux flux_x flux_y flux_z from_primitives gradient gradient_flux
holds_nothing hugoniot implicit_source invert_product is_linear max_speed max_speed_x max_speed_y
max_speed_z meet_at_face nonconservative_product nonconservative_product_x nonconservative_product_y
nonconservative_product_z parameters position pow primitives q refine_cell refinement_indicator
reflect riemann riemann_is_cheap seen_from set_fastest_wave source source_is_mild sqrt time
cell_of_primitives max_source_rate repair_term shock_flattening shock_shear source_is_gravity
divergence_cleaner
advection characteristics low_mach_flux outgoing_speeds project time_derivative two_point_flux
bound_stage forces_at_step is_at_front is_at_shore is_shallow_water riemann_at_step slopes_at_shore
to_primitives to_reconstructed unknowns w wave_speeds wave_speeds_x wave_speeds_y wave_speeds_z
"""
RESERVED = frozenset([*KEYWORDS.split(), *TAKEN.split(), *FUNCTIONS.values()])


class Identifiers:
    """A different C++ name for each symbol, as near to its own as may be."""

    def __init__(self, outer: "Identifiers | None" = None) -> None:
        self._of: dict[Symbol, str] = dict(outer._of) if outer else {}
        self._used: set[str] = set(outer._used) if outer else set()

    def __call__(self, symbol: Symbol) -> str:
        if symbol not in self._of:
            wanted = re.sub(
                r"\W", "_", getattr(symbol, "shown", symbol.name).strip(), flags=re.ASCII
            )
            stem = wanted if wanted[:1].isalpha() else f"v{wanted}"
            # Capitals may be one of the standard library's macros.
            if stem in RESERVED or re.fullmatch(r"[A-Z][A-Z0-9_]{2,}|M_\w+", stem):
                stem += "_"
            name, number = (stem, 1) if wanted else ("v1", 1)
            while name in self._used:
                number += 1
                name = f"{stem}_{number}" if wanted else f"v{number}"
            self._used.add(name)
            self._of[symbol] = name
        return self._of[symbol]


class CppPrinter(Printer):
    def number(self, value: float) -> Text:
        return f"Real({super().number(value)[0]})", ATOM

    def other_function(self, expression: Expr) -> Text:
        if expression.func == Inverse:
            return f"1 / {self(expression.args[0], ATOM)}", SUM
        if expression.func in (Root, *EXTREMES.values()):
            return self.call(expression.name, [*map(self, expression.args)]), ATOM
        return super().other_function(expression)

    def call(self, name: str, arguments: list[str]) -> str:
        if name not in ("min", "max"):
            return super().call("fabs" if name == "abs" else name, arguments)
        first, *others = arguments
        return f"hugoniot::{name}({first}, {self.call(name, others)})" if others else first

    def power(self, base: Expr, exponent: Expr) -> Text:
        if exponent.is_Integer and 0 < exponent <= LONGEST_PRODUCT:
            return " * ".join([self(base, ATOM)] * int(exponent)), PRODUCT
        return self.call("pow", [self(base), self(exponent)]), ATOM


def wrapped(line: str, indent: int) -> str:
    """Breaks after an operator or a comma."""
    glued = re.sub(r"(?<![-+,:]) ", "\0", line)
    margin = " " * indent
    lines = textwrap.wrap(
        glued,
        WIDTH,
        initial_indent=margin,
        subsequent_indent=margin + "    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "".join(each.replace("\0", " ") + "\n" for each in lines)


def with_shared_parts(
    results: list[Expr], inputs: Mapping[Symbol, str]
) -> tuple[dict[Symbol, Expr], list[Expr]]:
    """The definitions of named values and common subexpressions, and the results in those."""
    named = [
        s for s in needed_by(results, known=inputs) if isinstance(s, Named) and s not in inputs
    ]
    unnamed = (sympy.Dummy(UNNAMED, real=True) for _ in itertools.count())
    shared, reduced = sympy.cse(
        [*(each.definition for each in named), *results], unnamed, order="none"
    )
    definitions = dict(shared) | dict(zip(named, reduced[: len(named)], strict=True))
    return definitions, reduced[len(named) :]


def returning(texts: list[str], frame: str) -> str:
    last = f"return {frame.format(', '.join(texts))};"
    if len(last) + 4 <= WIDTH or len(texts) == 1:
        return wrapped(last, 4)
    rows = "".join(wrapped(f"{text},", 8) for text in texts)
    return "    return " + frame.format(f"\n{rows}    ") + ";\n"


def statements(
    results: list[Expr], inputs: Mapping[Symbol, str], members: Identifiers, frame: str = "{{{}}}"
) -> str:
    """Computes the results and returns them within the frame, with common subexpressions shared.

    `inputs` says where the function finds some symbols. The rest are parameters, or named values.
    """
    definitions, results = with_shared_parts(results, inputs)
    names = Identifiers(members)
    show = CppPrinter(names)
    order = needed_by(results, definitions.get)
    lines = [f"const Real {names(each)} = {inputs[each]};" for each in inputs if each in order]
    lines += [
        f"const Real {names(each)} = {show(definitions[each])};"
        for each in order
        if each in definitions
    ]
    return "".join(wrapped(line, 4) for line in lines) + returning([*map(show, results)], frame)


def scheduled_statements(
    results: Mapping[str, Expr], inputs: Mapping[Symbol, str], members: Identifiers
) -> str:
    """Like `statements`, in the order of a `Schedule`. Each input is read when first needed."""
    outputs = [Named(name, value) for name, value in results.items()]
    definitions, _ = with_shared_parts([*outputs], inputs)
    used = needed_by(outputs, definitions.get)
    definitions = {
        each: definitions.get(each, sympy.S.Zero)
        for each in used
        if each in definitions or each in inputs
    }
    # The cheap results come last, so that they do not wait in registers.
    by_cost = sorted(outputs, key=lambda each: -len(needed_by([each], definitions.get)))
    steps = Schedule(definitions, by_cost).steps
    names = Identifiers(members)
    show = CppPrinter(names)
    lines, declared = [], set()
    for symbol, run in itertools.groupby(steps, lambda step: step.of):
        # A condition is no term of a sum.
        value = functools.reduce(operator.add, (step.value for step in run))
        text = inputs[symbol] if symbol in inputs else show(value)
        kind = "const Real" if value == definitions[symbol] else "Real"
        start = f"{names(symbol)} +=" if symbol in declared else f"{kind} {names(symbol)} ="
        lines.append(wrapped(f"{start} {text};", 4))
        declared.add(symbol)
    return "".join(lines) + wrapped(f"return {{{', '.join(map(names, outputs))}}};", 4)
