"""``@built_in``: what the package adds to its own policies and agents, outside their listings.

It checks their settings, and tells the simulator what it may assume. Those promises hold for the
decorated class alone, so a reader's subclass inherits none of them.
"""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

from banditlib.support import settings

Class = TypeVar("Class", bound=type)


@dataclasses.dataclass(frozen=True)
class Promises:
    """What the simulator knows about a built-in class."""

    #: Wraps the policy in one of ``banditlib.shortcuts``, which plays the same way sooner.
    shortcut: Callable | None = None
    #: Reads from the policy the numbers that ``Result.notes`` reports.
    notes: Callable | None = None


def is_ours(thing: Any) -> bool:
    """Whether a function or class was written in this package."""
    return str(getattr(thing, "__module__", "")).partition(".")[0] == "banditlib"


def all_ours(player: object) -> bool:
    """Whether an object's class, and every function that it has, was written in this package."""
    kinds = type(player).__mro__[:-1]
    members = [
        item for owner in (player, *kinds) for item in getattr(owner, "__dict__", {}).items()
    ]
    functions = [value for name, value in members if callable(value) and name[:2] != "__"]
    wrapped = [value for name, value in members if name == "policy" and hasattr(value, "choose")]
    return all(map(is_ours, [*kinds, *functions])) and all(map(all_ours, wrapped))


def promises(player: object) -> Promises:
    """The promises of this very class. ``shortcut`` lapses if a reader has replaced any method."""
    made = vars(type(player)).get("_promises", Promises())
    if not hasattr(player, "_promises") or all_ours(player):
        return made
    return Promises(notes=player._promises.notes)


@dataclass_transform()
def built_in(
    shortcut: Callable | None = None,
    notes: Callable | None = None,
    before_start: Callable | None = None,
    **checks: settings.Check,
) -> Callable[[Class], Class]:
    """Make a dataclass whose fields pass ``checks`` whenever they are set.

    ``before_start`` takes the arguments of ``start``, and refuses a game that cannot be played.
    """

    def decorate(plain: Any) -> Any:
        cls: Any = dataclasses.dataclass(plain, repr=False, unsafe_hash=True)
        for field in dataclasses.fields(cls):
            check = settings.interval if field.name == "reward_range" else checks[field.name]
            setattr(cls, field.name, _Checked(field.name, check, field.default))
            field.kw_only = field.name == "reward_range"  # so that a subclass can add fields
        cls.__init__ = _with_class_defaults(cls.__init__, dataclasses.fields(cls))
        cls.__init_subclass__ = classmethod(_keep_checks)
        if before_start:
            cls.start = _preceded(cls.start, before_start)
        cls._promises, cls.__repr__ = Promises(shortcut, notes), describe
        return cls

    return decorate


def describe(player: Any) -> str:
    """A short name, such as AlphaUCB(alpha=3), that lists the settings which are not defaults."""
    if dataclasses.is_dataclass(player):
        pairs = [(f.name, getattr(player, f.name), f.default) for f in dataclasses.fields(player)]
        given = {name: value for name, value, usual in pairs if not _same(value, usual)}
    else:
        own = getattr(player, "__dict__", {}).items()
        given = {k: v for k, v in own if isinstance(v, int | float | str) and k[0] != "_"}
    listed = ", ".join(f"{name}={_short(value)}" for name, value in given.items())
    return f"{type(player).__name__}({listed})"


def _same(value: Any, usual: Any) -> bool:
    return isinstance(value, int | float | str | tuple | None) and value == usual


def _short(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_short, value))})"
    if isinstance(value, float):
        return f"{value:.12g}"
    plain = isinstance(value, int | str | None)
    return repr(value) if plain else describe(value) if hasattr(value, "start") else "…"


@dataclasses.dataclass
class _Checked:
    name: str
    check: settings.Check
    default: Any

    def __get__(self, player: Any, cls: type) -> Any:
        value = self.default if player is None else player.__dict__.get(self.name, self.default)
        if value is dataclasses.MISSING:
            raise AttributeError(f"{cls.__name__} has no {self.name}. Set it in __init__.")
        return value

    def __set__(self, player: Any, value: Any) -> None:
        player.__dict__[self.name] = self.check(self.name, value)


def _keep_checks(cls: Any) -> None:
    """A subclass that says ``delta = 0.1`` gives that setting a new default."""
    for name, value in list(vars(cls).items()):
        inherited = inspect.getattr_static(cls.__mro__[1], name, None)
        if (
            isinstance(inherited, _Checked)
            and not hasattr(value, "__get__")
            and not isinstance(value, dataclasses.Field)
        ):
            setattr(cls, name, _Checked(name, inherited.check, inherited.check(name, value)))
            cls.__annotations__.setdefault(name, Any)


def _with_class_defaults(init: Callable, fields: tuple) -> Callable:
    @functools.wraps(init)
    def initialise(player: Any, *arguments: Any, **named: Any) -> None:
        left = [field.name for field in fields[len(arguments) :]]
        usual = {name: getattr(type(player), name) for name in left if hasattr(type(player), name)}
        init(player, *arguments, **usual | named)

    return initialise


def _preceded(start: Callable, before: Callable) -> Callable:
    @functools.wraps(start)
    def checked(*arguments: Any, **named: Any) -> None:
        before(*arguments, **named)
        start(*arguments, **named)

    return checked
