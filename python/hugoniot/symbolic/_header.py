"""Writes the equation's header, in the interface that docs/equations.md describes."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from hugoniot.symbolic._code import Identifiers, statements, wrapped
from hugoniot.symbolic._declarations import declarations, reflection
from hugoniot.symbolic._lowering import Costly, Lowered
from hugoniot.symbolic._named import AXES, COORDINATES, TIME, Named, needed_by
from hugoniot.symbolic._primitives import Primitives
from hugoniot.symbolic._speeds import Waves
from hugoniot.symbolic._system import System
from hugoniot.symbolic._variables import Component

# A work-group keeps its cells in local memory.
MOST_DERIVED = 12


@dataclass(frozen=True)
class Parts:
    system: System
    waves: list[Waves]
    primitives: Primitives | None
    diagnostics: dict[Component, Expr]
    source_is_mild: bool
    source_rate: Expr | None
    has_walls: bool


class Header:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._system = parts, parts.system
        self._lower = Lowered()
        self._members = Identifiers()
        for symbol in self._system.parameters:
            self._members(symbol)
        self._in_cell = Identifiers(self._members)
        self._derived = self._choose_derived()
        self._cell = "const Cell& cell" if self._derived else "const State& q"
        self._inputs = self._places("cell.q" if self._derived else "q")
        self._inputs |= {each: f"cell.{self._in_cell(each)}" for each in self._derived}

    def text(self) -> str:
        system, parts = self._system, self._parts
        members = [
            self._declarations(),
            self._parameters(),
            self._derive(),
            *self._terms(),
            self._along_axes(
                "Real", "max_speed", [[abs(each.bound)] for each in parts.waves], frame="{}"
            ),
            self._wave_speeds(),
            self._product(),
            self._source(),
            self._source_rate(),
            self._primitives(),
            reflection(system.unknowns + system.fields, system.dim) if parts.has_walls else "",
            self._diagnose(),
        ]
        return (
            "// Written by hugoniot.symbolic.\n#pragma once\n\n#include <hugoniot/equation.hpp>\n\n"
            "template <int Dim, class Real>\nstruct Equation {\n"
            + "\n".join(member for member in members if member)
            + "};\n"
        )

    def _terms(self) -> list[str]:
        return [self._along_axes("State", "flux", self._system.flux)]

    def _places(self, state: str) -> dict[Symbol, str]:
        return {symbol: f"{state}[{k}]" for k, symbol in enumerate(self._system.state)}

    def _choose_derived(self) -> list[Named]:
        """The costly values and the named scalars that the faces of a cell share."""
        system = self._system
        at_faces = [
            *itertools.chain(*system.flux, *system.product),
            *(each.bound for each in self._parts.waves),
        ]
        at_faces = [self._lower(each) for each in at_faces]
        state, slopes = set(system.state), system.all_slopes

        def is_worth_keeping(symbol: Symbol) -> bool:
            if not isinstance(symbol, Named):
                return False
            is_scalar = symbol.name and not set(symbol.name.rpartition("_")[2]) <= set(AXES)
            if not (isinstance(symbol, Costly) or is_scalar):
                return False
            used = set(needed_by([symbol]))
            return bool(used & state) and not used & slopes

        worthy = set(filter(is_worth_keeping, needed_by(at_faces)))
        kept = [each for each in needed_by(at_faces, known=worthy) if each in worthy]
        return sorted(kept, key=lambda each: not isinstance(each, Costly))[:MOST_DERIVED]

    def _function(
        self,
        signature: str,
        results: list[Expr],
        inputs: Mapping[Symbol, str],
        frame: str = "{{{}}}",
    ) -> str:
        body = statements([*map(self._lower, results)], inputs, self._members, frame)
        return wrapped(f"{signature} const {{", 2) + body + "  }\n"

    def _along_axes(
        self,
        result: str,
        name: str,
        terms: list[list[Expr]],
        *,
        frame: str = "{{{}}}",
        has_change: bool = False,
    ) -> str:
        """A function for each axis, and one that chooses among them."""
        parameters = self._cell + (", const State& change" if has_change else "")
        arguments = self._cell.split()[-1] + (", change" if has_change else "")
        functions, choices = [], []
        for axis, (own, slopes) in enumerate(zip(terms, self._system.slopes, strict=True)):
            inputs = self._inputs | {each: f"change[{k}]" for k, each in enumerate(slopes.values())}
            functions.append(
                self._function(f"{result} {name}_{AXES[axis]}({parameters})", own, inputs, frame)
            )
            test = f"if (axis == {axis}) " if axis + 1 < len(terms) else ""
            choices.append(f"    {test}return {name}_{AXES[axis]}({arguments});\n")
        chooser = f"  {result} {name}({parameters}, int axis) const {{\n{''.join(choices)}  }}\n"
        return "\n".join([*functions, chooser])

    def _declarations(self) -> str:
        system, parts = self._system, self._parts
        lists = {
            "unknowns": system.unknowns,
            "fields": system.fields,
            "primitives": parts.primitives.components if parts.primitives else [],
            "diagnostics": list(parts.diagnostics),
        }
        lines = [
            f'static_assert(Dim == {system.dim}, "this equation was made with dim={system.dim}");',
            f"using State = hugoniot::Vector<Real, {len(system.state)}>;",
        ]
        for name, components in lists.items():
            if listed := ", ".join(declarations(components, system.dim, parts.has_walls)):
                lines.append(f"static constexpr hugoniot::Variable {name}[] = {{{listed}}};")
        has_source = any(term != 0 for term in system.source)
        promises = {
            "is_linear": self._is_linear(),
            "source_is_mild": parts.source_is_mild
            or (has_source and parts.source_rate is not None),
            "is_branch_free": self._is_branch_free(),
        }
        lines += [
            f"static constexpr bool {name} = true;" for name, holds in promises.items() if holds
        ]
        return "".join(wrapped(line, 2) for line in lines)

    def _is_linear(self) -> bool:
        return self._system.is_linear()

    def _is_branch_free(self) -> bool:
        system, primitives = self._system, self._parts.primitives
        terms = [*itertools.chain(*system.flux, *system.product), *system.source]
        terms += [each.bound for each in self._parts.waves] + (
            primitives.values if primitives else []
        )
        return not set(needed_by(terms)) & set(COORDINATES) and not self._has_branches(terms)

    @staticmethod
    def _has_branches(terms: list[Expr]) -> bool:
        behind = [each.definition for each in needed_by(terms) if isinstance(each, Named)]
        return any(
            each.has(sympy.Piecewise, sympy.sign, sympy.Heaviside) for each in terms + behind
        )

    def _parameters(self) -> str:
        members = calls = ""
        for symbol, default in self._system.parameters.items():
            bound = "Above" if symbol.is_positive else "AtLeast"
            limit = f", hugoniot::{bound}{{0}}" if symbol.is_nonnegative else ""
            members += f"  Real {self._members(symbol)} = {default!r};\n"
            calls += f'    declare("{symbol.name}", {self._members(symbol)}{limit});\n'
        return members and f"{members}\n  void parameters(auto& declare) {{\n{calls}  }}\n"

    def _derive(self) -> str:
        if not self._derived:
            return ""
        members = "".join(f"    Real {self._in_cell(each)};\n" for each in self._derived)
        body = statements(self._derived, self._places("q"), self._members, "{{q, {}}}")
        cell = f"  struct Cell {{\n    State q;\n{members}  }};\n"
        return f"{cell}\n  Cell derive(const State& q) const {{\n{body}  }}\n"

    def _wave_speeds(self) -> str:
        if self._parts.waves[0].slowest is None:
            return ""
        pairs = [[each.slowest, each.fastest] for each in self._parts.waves]
        return self._along_axes("hugoniot::WaveSpeeds<Real>", "wave_speeds", pairs)

    def _product(self) -> str:
        if all(term == 0 for terms in self._system.product for term in terms):
            return ""
        return self._along_axes(
            "State", "nonconservative_product", self._system.product, has_change=True
        )

    def _source(self) -> str:
        if all(term == 0 for term in self._system.source):
            return ""
        inputs = self._inputs | {each: f"position[{axis}]" for axis, each in enumerate(COORDINATES)}
        signature = f"State source({self._cell}, const hugoniot::Point<Dim>& position, double time)"
        return self._function(signature, self._system.source, inputs | {TIME: "time"})

    def _source_rate(self) -> str:
        if (rate := self._parts.source_rate) is None:
            return ""
        return self._function(f"Real max_source_rate({self._cell})", [rate], self._inputs, "{}")

    def _primitives(self) -> str:
        if not (primitives := self._parts.primitives):
            return ""
        fields = self._system.state[len(self._system.unknowns) :]
        given = {symbol: f"w[{k}]" for k, symbol in enumerate(primitives.symbols + fields)}
        there = self._function(
            f"State to_primitives({self._cell})", primitives.values + fields, self._inputs
        )
        back = self._function(
            "State from_primitives(const State& w)", primitives.unknowns + fields, given
        )
        return f"{there}\n{back}"

    def _diagnose(self) -> str:
        if not (diagnostics := self._parts.diagnostics):
            return ""
        inputs = dict(self._inputs)
        for axis, slopes in enumerate(self._system.slopes):
            inputs |= {each: f"gradient[{axis}][{k}]" for k, each in enumerate(slopes.values())}
        signature = (
            f"hugoniot::Vector<Real, {len(diagnostics)}> "
            f"diagnose({self._cell}, const hugoniot::Vector<State, Dim>& gradient)"
        )
        return self._function(signature, list(diagnostics.values()), inputs)
