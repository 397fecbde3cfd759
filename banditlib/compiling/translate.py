"""Hand plain functions and methods to Numba, adjusted where it would part ways with Python."""

import ast
import copy
import dis
import functools
import inspect
import linecache
import math
import operator
import random
import re
import textwrap
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import (
    compiler,
    compiler_machinery,
    ir,
    ir_utils,
    typed_passes,
    untyped_passes,
)
from numba.core.errors import TypingError
from numba.extending import overload, overload_attribute, overload_method, register_jitable

from banditlib.compiling import NotCompiled, hints, objects
from banditlib.compiling.survey import Survey, is_code, is_library, stand_in
from banditlib.support.built_in import is_ours
from banditlib.support.players import DICE

POWERS = operator.pow, operator.ipow
UNCERTAIN = {math.acos, math.asin, math.exp, math.log, math.log1p, math.log2, math.log10, math.sqrt}


class Translation:
    """The compiled form of one survey's functions. ``careful`` checks every array index."""

    def __init__(self, survey: Survey, careful: bool) -> None:
        self.functions, self.careful = list(survey.numbers), careful
        self.failure: NotCompiled | None = None  # the first, which is the most specific
        self.compiled = functools.cache(self._compiled)
        self.type_of = functools.lru_cache(None, typed=True)(self._type_of)
        self.pipeline = type("Pipeline", (_Pipeline,), {"translation": self})

    def options(self, function: FunctionType) -> dict[str, Any]:
        """How to compile a function. In a reader's, dividing by 0 raises."""
        return {
            "pipeline_class": self.pipeline,
            "error_model": "numpy" if is_ours(function) else "python",
            "boundscheck": self.careful,
            "forceinline": True,
            "no_cpython_wrapper": True,
            "no_cfunc_wrapper": True,
        }

    def _compiled(self, function: FunctionType) -> Any:
        function = stand_in(function)
        return numba.njit(function, **self.options(function))

    def formula(self, rule: FunctionType) -> Any:
        """A rule for an index, as a C function that gives NaN where the rule would raise."""
        compiled = self.compiled(rule)

        def guarded(mean: float, pulls: int, t: int, horizon: int) -> float:
            try:
                return 1.0 * compiled(mean, pulls, t, horizon)
            except Exception:
                return np.nan

        return numba.cfunc(objects.FORMULA)(guarded)

    def _type_of(self, place: Any) -> types.Type:
        match place:
            case objects.Function(number):
                return numba.typeof(self.compiled(self.functions[number]))
            case objects.Group(items):
                return types.Tuple([self.type_of(item) for item in items])
            case objects.Object(named, fields):
                kind = type(named.kind.__name__, (objects.Instance,), {})
                objects.register(kind)
                data = {}
                for name, field in fields:
                    if isinstance(field, objects.Method):
                        self.add_method(kind, name, field, named.kind)
                    else:
                        data[name] = field, self.type_of(field)
                return kind(named.kind.__name__, data)
        return objects.plain_type(place)

    def add_method(self, kind: type, name: str, method: objects.Method, owner: type) -> None:
        """Let objects of Numba's type ``kind`` call a method. It is compiled if it is used."""
        function = self.functions[method.number]

        @functools.wraps(function)
        def choose(*arguments: Any, **named: Any) -> FunctionType:
            return _without_super(function, owner)

        overloaded = overload_attribute if method.is_property else overload_method
        overloaded(kind, name, strict=False, jit_options=self.options(function))(choose)

    def replacement(self, value: Any, theirs: bool) -> Any:
        """What compiled code uses for a global ``value``. ``theirs``: it is in a reader's code."""
        if is_code(value):
            return self.compiled(value)
        if value is print or value is random or value is np.random or _is_dice(value):
            fault = "print" if value is print else "a generator other than the rng that is passed"
            raise TypingError(f"it uses {fault}")
        if theirs and value is round:
            return _round
        if theirs and inspect.isbuiltin(value) and value in UNCERTAIN:
            return _raising(value)
        if inspect.isclass(value) and not is_library(value):
            return value if issubclass(value, tuple | Exception) else None
        return None if isinstance(value, super) else value


class _Pipeline(compiler.CompilerBase):
    translation: Translation

    def define_pipelines(self) -> list:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Adjust, untyped_passes.InlineClosureLikes)
        passes.passes = [
            (hints.Lowering if step is typed_passes.NativeLowering else step, title)
            for step, title in passes.passes
        ]
        passes.finalize()
        self.state.translation = self.translation
        return [passes]

    def compile_extra(self, function: FunctionType) -> Any:
        try:
            return super().compile_extra(function)
        except Exception as error:
            self.translation.failure = self.translation.failure or explain(function, error)
            raise


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _Adjust(compiler_machinery.FunctionPass):
    """Swaps globals for their replacements, and rewrites assignments to attributes, and ``**``."""

    _name = f"banditlib_adjust_{id(Translation)}"  # a name may be registered only once

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        self.state, self.theirs = state, not is_ours(state.func_id.func)
        self.known: dict[str, Any] = {}  # the variables that hold globals
        blocks = sorted(state.func_ir.blocks.items())
        code = [line for _, block in blocks for line in block.body]
        for _, self.block in blocks:
            lines, self.block.body = self.block.body, []
            for line in lines:
                if isinstance(line, ir.SetAttr):
                    other = _alias(line, code) if self.theirs else None
                    other = other or self.new(ir.Const(None, line.loc))
                    assign = self.new(ir.Global("assign", objects.setter(line.attr), line.loc))
                    self.new(ir.Expr.call(assign, [line.target, line.value, other], (), line.loc))
                    continue
                if isinstance(line, ir.SetItem) and self.theirs:
                    store = self.new(ir.Global("store", _store, line.loc))
                    self.new(
                        ir.Expr.call(store, [line.target, line.index, line.value], (), line.loc)
                    )
                    continue
                if isinstance(line, ir.Assign):
                    self.adjust(line, line.value)
                if not state.translation.careful:
                    self.unsign(line)
                self.block.append(line)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        state.typingctx.refresh()  # so that it hears of the functions that we have just made
        return True

    def new(self, value: Any) -> ir.Var:
        variable = self.block.scope.redefine("$adjusted", value.loc)
        self.block.append(ir.Assign(value, variable, value.loc))
        return variable

    def adjust(self, line: ir.Assign, value: Any) -> None:
        operation = value.op if isinstance(value, ir.Expr) else None
        if isinstance(value, ir.Global | ir.FreeVar):
            self.swap(line, value.value)
        elif operation == "getattr":
            owner = self.known.get(value.value.name)
            if isinstance(owner, ModuleType | type | super) and hasattr(owner, value.attr):
                found, kind = getattr(owner, value.attr), getattr(owner, "__self_class__", owner)
                inherited = is_code(found) and isinstance(kind, type)
                self.swap(line, _without_super(found, kind) if inherited else found)
        elif self.theirs and operation in ("binop", "inplace_binop") and value.fn in POWERS:
            base = self.new(
                self.as_float(value.lhs)
            )  # as integers, 2**-1 is 0 and 10**20 overflows
            line.value = ir.Expr.binop(operator.pow, base, value.rhs, line.loc)
        elif operation == "binop" and value.fn is operator.matmul:
            product = self.new(ir.Global("product", hints.product, line.loc))
            line.value = ir.Expr.call(product, [value.lhs, value.rhs], (), line.loc)
        elif operation == "call" and self.known.get(value.func.name) is float and value.args:
            if value.args[0].name not in self.known:  # Numba has float("inf"), but not float(True)
                line.value = self.as_float(value.args[0])
        elif isinstance(value, ir.Const) and isinstance(value.value, str):
            self.known[line.target.name] = value.value

    def unsign(self, line: Any) -> None:
        """Our code counts from an array's end only with a constant, as in ``x[-1]``."""
        if isinstance(line, ir.SetItem):
            step, array = line, line.target
        elif isinstance(line, ir.Assign) and getattr(line.value, "op", 0) == "getitem":
            step, array = line.value, line.value.value
        else:
            return
        index = ir_utils.guard(ir_utils.get_definition, self.state.func_ir, step.index)
        sliced = getattr(index, "op", 0) == "call" and self.known.get(index.func.name) is slice
        if not (sliced or isinstance(index, ir.Const)):
            front = self.new(ir.Global("front", hints.from_the_front, line.loc))
            step.index = self.new(ir.Expr.call(front, [array, step.index], (), line.loc))

    def as_float(self, x: ir.Var) -> ir.Expr:
        return ir.Expr.binop(operator.mul, x, self.new(ir.Const(1.0, x.loc)), x.loc)

    def swap(self, line: ir.Assign, value: Any) -> None:
        if line.target.is_temp:
            self.known[line.target.name] = value
        try:
            other = self.state.translation.replacement(value, self.theirs)
        except TypingError as error:
            raise TypingError(error.args[0], line.loc) from None
        if other is not value:
            line.value = ir.Global("replaced", other, line.loc)


def _alias(assignment: ir.SetAttr, code: list) -> ir.Var | None:
    """A local name through which later lines could tell that an array was copied, not rebound:
    one that holds the attribute's old value and is read, or its new value and is written to."""
    place = next(i for i, line in enumerate(code) if line is assignment)
    before = {line.target.name: line for line in code[:place] if isinstance(line, ir.Assign)}
    ever = {line.target.name: line for line in code if isinstance(line, ir.Assign)}
    for line in code[place + 1 :]:
        value: Any = line.value if isinstance(line, ir.Assign) else None
        changed = value.lhs if getattr(value, "op", 0) == "inplace_binop" else None
        changed = line.target if isinstance(line, ir.SetItem) else changed
        changed = line.value if isinstance(line, ir.SetAttr) else changed
        if changed and _origin(changed, ever) is _origin(assignment.value, ever):
            return assignment.value
        for variable in line.list_vars() if not isinstance(line, ir.Del) else ():
            origin = _origin(variable, before)
            if getattr(origin, "op", 0) == "getattr" and origin.attr == assignment.attr:
                return variable
    return None


def _origin(variable: ir.Var, assignments: dict[str, ir.Assign]) -> Any:
    found = variable
    for _ in assignments:
        if not isinstance(found, ir.Var) or found.name not in assignments:
            break
        found = assignments[found.name].value
    return found


def explain(function: Any, error: Exception) -> NotCompiled:
    """Numba's pages of complaint, as two lines: where, and why."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip(" ->") for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith("Failed in nopython")] or [""]
    why = re.sub(r"Function\(<(?:\w+ ){1,2}'?([\w.]+).*?>\)", r"\1", lines[0])
    if why.startswith("No implementation") and len(lines) > 1:
        why = f"Numba has no version of {lines[1]}"
    if ours := re.search(r"«(.*?)»", text):
        why = f"{ours[1]}, and compiled code can keep only numbers and NumPy arrays of one shape"
    elif ours := re.search(r"self\.\w+ (cannot change|would share).*", text):
        why = ours[0]
    line = getattr(getattr(error, "loc", None), "line", None)
    source = line and linecache.getline(function.__code__.co_filename, line).strip()
    where = f"{function.__qualname__} cannot be compiled" + (f", at: {source}" if source else ".")
    return NotCompiled(where, f"The reason: {why[:200].rstrip('.')}.")


def _is_dice(value: Any) -> bool:
    return isinstance(getattr(value, "__self__", value), DICE)


def _store(target: Any, index: Any, value: Any) -> None:
    target[index] = value


@overload(_store, strict=False, jit_options={"forceinline": True, "boundscheck": True})
def _(target: Any, index: Any, value: Any) -> Any:
    """Numba's own way to assign an array to a slice takes many seconds to compile."""

    def copy(target: np.ndarray, index: Any, value: np.ndarray) -> None:
        view = target[index]
        source = np.broadcast_to(value.copy(), view.shape)
        for place in np.ndindex(view.shape):
            view[place] = source[place]

    parts = index if isinstance(index, types.BaseTuple) else [index]
    sliced = all(isinstance(part, types.Integer | types.SliceType) for part in parts)
    arrays = isinstance(target, types.Array) and isinstance(value, types.Array)
    return copy if sliced and arrays and value.ndim else _store


@overload(copy.deepcopy, strict=False)
def _(x: Any) -> Any:
    if isinstance(x, types.Array):
        return lambda x: x.copy()
    parts = x if isinstance(x, types.BaseTuple) else [x]
    unchanging = all(isinstance(part, types.Number | types.Boolean) for part in parts)
    return (lambda x: x) if unchanging else None


@register_jitable
def _round(x: float) -> int:  # with a second argument, Numba rounds a little differently
    return round(x)


@functools.cache
def _raising(function: Callable[[float], float]) -> Callable[[float], float]:
    """A function of ``math`` that raises outside its domain, as in Python."""

    @register_jitable
    def checked(x: float) -> float:
        y = function(x)
        if not math.isfinite(y) and math.isfinite(x):
            raise ValueError("math domain error")
        return y

    return checked


def _without_super(function: FunctionType, owner: Any) -> FunctionType:
    """``function`` with ``super().f(x)`` turned into ``parent.f(self, x)``, which Numba knows."""
    code = function.__code__
    if "super" not in code.co_names:
        return function
    tree = ast.parse(textwrap.dedent(inspect.getsource(code)))
    ast.increment_lineno(tree, code.co_firstlineno - 1)
    if _gist(_code_of(tree, code)) != _gist(code):
        raise TypingError(f"the source of {function.__qualname__} has changed since it was loaded")
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[0] == "super()":
            node.func.value = ast.Name("_parent", ast.Load())  # type: ignore[attr-defined]
            node.args.insert(0, ast.Name(code.co_varnames[0], ast.Load()))
    cells = inspect.getclosurevars(function).nonlocals
    space = function.__globals__ | dict(cells) | {"_parent": super(cells["__class__"], owner)}
    plain = FunctionType(_code_of(tree, code), space, None, function.__defaults__)
    plain.__qualname__ = function.__qualname__
    return plain


def _code_of(tree: ast.Module, original: CodeType) -> CodeType:
    module = compile(ast.fix_missing_locations(tree), original.co_filename, "exec")
    found = [c for c in module.co_consts if getattr(c, "co_name", "") == original.co_name]
    return found[0] if found else module


def _gist(code: CodeType) -> list:
    """The names, constants and operators of some code, in order, however it was compiled."""
    steps = [step for step in dis.get_instructions(code) if step.opcode not in dis.hasjrel]
    words = [word for step in steps for word in re.findall(r"[^\s()|,]+", step.argrepr)]
    noise = {"NULL", "+", "self", "__class__", "super", code.co_varnames[0]}
    sums = sum(step.opname == "BINARY_OP" for step in steps)
    return [sums, *(word for word in words if word not in noise and "0x" not in word)]
