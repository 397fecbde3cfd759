"""Teach Numba to read and write the attributes of objects that are laid out by ``image``.

An object is just an address, and its type says which words hold which attribute. While machine code
runs, that address is of a private copy of the block's single numbers. No array can overlap the
copy, so the compiler may keep them in registers, and work out only once what follows from settings.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_getattr_generic, models, register_model
from numba.np.arrayobj import populate_array

from banditlib.compiling import dice

#: The block's first words hold the addresses of itself, of what each run starts from, and of the
#: streams; its size; where its arrays begin; and the run that is being played.
LIVE, FRESH, STREAMS, SIZE, ARRAYS, ROW, RESERVED = range(7)
STREAM_WORDS = dice.WORDS
WORD = ir.IntType(64)
FORMULA = types.float64(types.float64, types.int64, types.int64, types.int64)


# The kinds of place in the block.
class Numbers(NamedTuple):
    word: int
    kind: str
    ndim: int
    writable: bool


class Object(NamedTuple):
    named: "Named"
    fields: tuple[tuple[str, Any], ...]


class Method(NamedTuple):
    number: int
    is_property: bool


class Function(NamedTuple):
    number: int


class Formula(NamedTuple):
    word: int


class Group(NamedTuple):
    items: tuple


class Constant(NamedTuple):
    value: str | None


class Stream(NamedTuple):
    number: int


class Streams(NamedTuple):
    pass


class Foreign(NamedTuple):
    word: int
    fault: str


@dataclass(frozen=True)
class Named:
    """A class. Only its name goes into the fingerprint; its code is there already."""

    kind: type

    def __repr__(self) -> str:
        return self.kind.__name__


class Instance(types.Type):
    """Numba's type for one object. ``fields`` maps a name to its place and its type."""

    def __init__(self, name: str, fields: dict[str, tuple[Any, types.Type]]) -> None:
        super().__init__(name)
        self.fields = fields

    @property
    def key(self) -> int:
        return id(self)


class Opaque(types.Type):
    """Numba's type for a ``Foreign`` value. Its name explains it in error messages."""


def register(kind: type) -> None:
    """Values of this type are addresses."""
    register_model(kind)(lambda dmm, typ: models.PrimitiveModel(dmm, typ, WORD.as_pointer()))


register(Opaque)


def plain_type(place: Any) -> types.Type:
    """Numba's type for a place that holds no code."""
    match place:
        case Numbers(_, kind, ndim, writable):
            cell = from_dtype(np.dtype(kind))
            return types.Array(cell, ndim, "C", readonly=not writable) if ndim else cell
        case Constant(value):
            return types.none if value is None else types.unicode_type
        case Formula():
            return types.ExternalFunctionPointer(FORMULA, get_pointer=id)
        case Stream():
            return dice.STREAM
        case Streams():
            return dice.STREAMS
    return Opaque(f"«{place.fault}»")


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Instance

    def generic_resolve(self, owner: Instance, name: str) -> types.Type | None:
        return owner.fields[name][1] if name in owner.fields else None


@lower_getattr_generic(Instance)
def _(context: Any, builder: Any, owner: Instance, block: Any, name: str) -> Any:
    return _read(context, builder, block, *owner.fields[name])


def _read(context: Any, builder: Any, block: Any, place: Any, typ: Any) -> Any:
    match place:
        case Numbers(word, _, 0, _):
            return context.unpack_value(builder, typ, _cell(context, builder, block, word, typ))
        case Numbers(word, kind, ndim, _):
            address, *shape = (_fixed(builder, block, word + i) for i in range(ndim + 1))
            strides = [size := WORD(np.dtype(kind).itemsize)]
            for length in reversed(shape[1:]):
                strides.insert(0, builder.mul(strides[0], length))
            array = context.make_array(typ)(context, builder)
            data = builder.inttoptr(address, array.data.type)
            populate_array(array, data, shape, strides, size, meminfo=None)  # so nothing is counted
            return array._getvalue()
        case Group(items):
            values = [_read(context, builder, block, *x) for x in zip(items, typ, strict=True)]
            return context.make_tuple(builder, typ, values)
        case Stream() | Streams():
            skip = WORD(8 * STREAM_WORDS * getattr(place, "number", 0))
            words = builder.inttoptr(builder.add(_fixed(builder, block, STREAMS), skip), block.type)
            return dice.stream_at(context, builder, words) if typ == dice.STREAM else words
        case Foreign(word, _):
            return builder.inttoptr(_fixed(builder, block, word), block.type)
        case Formula(word):
            return builder.inttoptr(_fixed(builder, block, word), context.get_value_type(typ))
        case Object():
            return block
        case Constant(str(text)):
            return context.get_constant_generic(builder, typ, text)
    return context.get_dummy_value()


def _cell(context: Any, builder: Any, block: Any, word: int, typ: types.Type) -> Any:
    pointer = context.get_data_type(typ).as_pointer()
    return builder.bitcast(builder.gep(block, [WORD(word)]), pointer)


def _fixed(builder: Any, block: Any, word: int) -> Any:
    """Read a word that never changes. Told so, the compiler need not read it again and again."""
    live = builder.inttoptr(builder.load(block), block.type)
    value = builder.load(builder.gep(live, [WORD(word)]))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@functools.cache
def setter(name: str) -> Callable:
    """``owner.name = value``, which copies ``value`` into the block. It refuses whatever would make
    that differ from Python: rounding a fraction, or an array that goes by another name too."""
    fraction = f"self.{name} began with whole numbers, and was given a fraction. Begin it with 0.0"
    reshaped = f"self.{name} changed its shape"
    sharing = f"self.{name} would share an array with another name. Use .copy()"

    def equal(stored: Any, given: Any) -> None:
        if stored != given:
            raise ValueError(fraction)

    def overwrite(array: np.ndarray, values: np.ndarray, block: int, size: int) -> None:
        if array.shape != values.shape:
            raise ValueError(reshaped)
        if values.ctypes.data != array.ctypes.data and block <= values.ctypes.data < block + size:
            raise ValueError(sharing)
        target, source = array.ravel(), values.ravel()
        for i in range(len(target)):
            target[i] = source[i]
            if target[i] != source[i] and source[i] == source[i]:
                raise ValueError(fraction)

    @intrinsic
    def assign(typing: Any, owner: Any, value: Any, alias: Any) -> tuple:
        place, typ = getattr(owner, "fields", {}).get(name, (None, None))
        signature = types.none(owner, value, alias)
        if isinstance(place, Foreign):
            raise TypingError(typ.name)
        if isinstance(place, Stream) and value == typ:
            # A player is only ever handed its own stream, so there is nothing to store.
            return signature, lambda context, *_: context.get_dummy_value()
        cell = getattr(value, "dtype", value)
        fits = isinstance(place, Numbers) and isinstance(cell, types.Number | types.Boolean)
        if not (fits and place.writable and place.ndim == getattr(value, "ndim", 0)):
            raise TypingError(f"self.{name} cannot change from {typ or 'nothing'} to {value}")
        if place.ndim and isinstance(alias, types.Array):
            raise TypingError(sharing)

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            block, given = arguments[:2]
            if place.ndim:
                extent = builder.load(block), _fixed(builder, block, SIZE)
                parts = [_read(context, builder, block, place, typ), given, *extent]
                kinds = types.none(typ, value, types.uint64, types.uint64)
                return context.compile_internal(builder, overwrite, kinds, parts)
            stored = context.cast(builder, given, value, typ)
            if typ not in (types.float64, value):
                context.compile_internal(builder, equal, types.none(typ, value), [stored, given])
            cell = _cell(context, builder, block, place.word, typ)
            context.pack_value(builder, typ, stored, cell)
            return context.get_dummy_value()

        return signature, generate

    return assign


def _singles(typ: Instance) -> dict[int, types.Type]:
    """The words that hold single numbers, and their types."""
    found, waiting = {}, list(typ.fields.values())
    for place, kind in waiting:  # the list grows as we go
        match place:
            case Numbers(word, _, 0, _):
                found[word] = kind
            case Group(items):
                waiting += zip(items, kind, strict=True)
            case Object():
                waiting += kind.fields.values()
    return found


def _copy_singles(context: Any, builder: Any, typ: Instance, source: Any, target: Any) -> None:
    for word, kind in _singles(typ).items():
        value = builder.load(_cell(context, builder, source, word, kind))
        builder.store(value, _cell(context, builder, target, word, kind))


def opener(typ: Instance) -> Callable:
    """A function that turns the block's address into the object of this type."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.ArrayType(WORD, max(_singles(typ)) + 1))
        block = builder.bitcast(room, WORD.as_pointer())
        builder.store(given[0], block)
        _copy_singles(context, builder, typ, builder.inttoptr(given[0], block.type), block)
        return block

    return intrinsic(lambda typing, address: (typ(address), generate))


@intrinsic
def close(typing: Any, owner: Any) -> tuple:
    """Copy the single numbers back into the block."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        live = builder.inttoptr(builder.load(given[0]), given[0].type)
        _copy_singles(context, builder, owner, given[0], live)
        return context.get_dummy_value()

    return types.none(owner), generate


@intrinsic
def reset(typing: Any, owner: Any, row: Any) -> tuple:
    """Copy the fresh block over the live one. Note the ``row``, where an error cannot lose it."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        block = given[0]
        live, fresh, size, skip = (_fixed(builder, block, i) for i in (LIVE, FRESH, SIZE, ARRAYS))
        target, source = (builder.inttoptr(builder.add(x, skip), block.type) for x in (live, fresh))
        cgutils.raw_memcpy(builder, target, source, builder.sub(size, skip), 1)
        _copy_singles(context, builder, owner, builder.inttoptr(fresh, block.type), block)
        builder.store(given[1], builder.gep(builder.inttoptr(live, block.type), [WORD(ROW)]))
        return context.get_dummy_value()

    return types.none(owner, types.int64), generate


@intrinsic
def address_of(typing: Any, value: Any) -> tuple:
    """The ``id`` of a foreign value."""
    return types.int64(value), lambda context, builder, _, given: builder.ptrtoint(given[0], WORD)
