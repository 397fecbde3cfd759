"""What we know about our code that the compiler does not. Each of these only saves time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler_machinery, lowering, typed_passes
from numba.core.imputils import impl_ret_borrowed
from numba.core.ir import Branch, Jump
from numba.extending import intrinsic, overload

from banditlib.compiling.objects import WORD


@intrinsic(prefer_literal=True)
def from_the_front(typing: Any, array: Any, index: Any) -> tuple:
    """``index`` with no signs, so that compiled code need not look out for places such as −1."""

    def unsigned(part: Any) -> Any:
        whole = isinstance(part, types.Integer)
        return types.uint64 if whole and getattr(part, "literal_value", 0) >= 0 else part

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return impl_ret_borrowed(
            context, builder, kind, context.cast(builder, given[1], index, kind)
        )

    kind = index
    if isinstance(array, types.Array):
        several = isinstance(index, types.BaseTuple)
        kind = types.Tuple([unsigned(part) for part in index]) if several else unsigned(index)
    return kind(array, index), generate


@intrinsic
def select(typing: Any, condition: Any, yes: Any, no: Any) -> tuple:
    """One of two numbers, with no jump."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        condition, yes, no = given
        if yes.type == WORD:  # an empty instruction, or x86 would jump to avoid loading ``yes``
            yes = builder.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [yes], side_effect=False)
        chosen = builder.select(condition, yes, no)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = typing.unify_types(types.unliteral(yes), types.unliteral(no))
    return kind(types.boolean, kind, kind), generate


@intrinsic
def prefetch(typing: Any, address: Any) -> tuple:
    """Ask for some memory to be brought into the processor's cache."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        hints = [ir.IntType(32)(x) for x in (0, 3, 1)]  # to be read, to be kept, and not code
        arguments = [builder.inttoptr(given[0], cgutils.voidptr_t), *hints]
        kind = ir.FunctionType(ir.VoidType(), [x.type for x in arguments])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch"), arguments
        )
        return context.get_dummy_value()

    return types.none(types.int64), generate


def product(x: Any, y: Any) -> Any:
    """``x @ y``."""
    return x @ y


@overload(product, strict=False, jit_options={"forceinline": True, "fastmath": {"reassoc"}})
def _(x: Any, y: Any) -> Any:
    """For two short vectors, a loop is far quicker than a call to BLAS."""

    def dot(x: np.ndarray, y: np.ndarray) -> float:
        if len(x) != len(y):
            raise ValueError("@ was given vectors of different lengths")
        total = 0.0
        for i in range(len(x)):
            total += x[i] * y[i]
        return total

    vectors = all(getattr(z, "ndim", 0) == 1 and z.dtype == types.float64 for z in (x, y))
    return dot if vectors else product


class _ShortLoops(lowering.Lower):
    """Most of our loops are over a few arms, states or features. Unrolled, they would be slower."""

    def lower_inst(self, line: Any) -> None:
        super().lower_inst(line)
        if isinstance(line, Jump | Branch):
            hint = self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])
            loop = ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
            loop.operands = loop, hint  # LLVM knows a loop's notes by their pointing to themselves
            self.builder.block.terminator.set_metadata("llvm.loop", loop)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(typed_passes.NativeLowering):
    _name = f"banditlib_lowering_{id(_ShortLoops)}"  # a name may be registered only once
    lowering_class = _ShortLoops
