"""Checking a schedule's or an optimizer's table against its declaration."""

from collections.abc import Mapping
from functools import cache, partial
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.methods.declaration import Choice, Key, Method
from gdstudio.engine.methods.optimizers import OPTIMIZERS, TYPED
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.engine.methods.typed_schedule import rate_formula
from gdstudio.formula.tokens import FormulaError
from gdstudio.lesson.faults import KeyFault, describe, unknown
from gdstudio.lesson.limits import MAX_LIST, MAX_MAGNITUDE
from gdstudio.lesson.typed_rule import checked_rule, rule_table
from gdstudio.lesson.values import Flag, NonNegative, Part, Whole


@cache
def _adapter(key: Key) -> TypeAdapter[Any]:
    high = min(key.high, MAX_MAGNITUDE)
    bounds: dict[str, Any] = {"gt" if key.low in key.excludes else "ge": key.low}
    bounds["lt" if high in key.excludes else "le"] = high
    forms: dict[str, Any] = {
        "option": str,
        "real": Annotated[float, Field(strict=True, allow_inf_nan=False, **bounds)],
        "whole": Annotated[Whole, Field(**bounds)],
        "flag": Flag,
        "formula": str,
        "steps": Annotated[tuple[Annotated[Whole, Field(ge=0, le=10**9)], ...], Field(max_length=MAX_LIST)],
        "points": Annotated[tuple[tuple[NonNegative, NonNegative], ...], Field(min_length=1, max_length=MAX_LIST)],
    }
    return TypeAdapter(forms[key.form])


def _checked(key: Key, given: object) -> object:
    try:
        value = _adapter(key).validate_python(given)
        if key.form == "formula":
            rate_formula(value)
    except ValidationError as error:
        fault = describe(error, Part, given)
        raise KeyFault((key.name, *fault.place), fault.cause) from None
    except FormulaError as error:
        raise KeyFault((key.name,), error) from None
    if key.form == "option" and value not in key.options:
        raise KeyFault((key.name,), unknown(value, key.options))
    if key.form == "points" and any(a[0] >= b[0] for a, b in pairwise(value)):
        raise KeyFault((key.name,), _("The steps must increase from one point to the next."))
    return value


def _choice(value: object, catalogue: Mapping[str, Method]) -> Choice:
    given = {"kind": value.kind, **value.values} if isinstance(value, Choice) else value
    given = {"kind": given} if isinstance(given, str) else given
    if not isinstance(given, dict):
        raise InputError(_("It must be a table of keys."))
    kind = given.get("kind", next(iter(catalogue)))
    if not isinstance(kind, str) or kind not in catalogue:
        raise KeyFault(("kind",), unknown(kind, catalogue))
    method = catalogue[kind]
    known = ["kind", *method.defaults]
    for name in given:
        if name not in known:
            raise KeyFault((), unknown(name, known))
    for key in method.keys:
        if key.required and key.name not in given:
            raise KeyFault((key.name,), _("It is missing."))
    return Choice(kind, {k.name: _checked(k, given[k.name]) if k.name in given else k.default for k in method.keys})


def _optimizer(value: object) -> Choice:
    if isinstance(value, Choice) and value.kind == TYPED:
        return checked_rule(rule_table(value))
    if value == TYPED:
        return checked_rule({})
    if isinstance(value, dict) and value.get("kind") == TYPED:
        return checked_rule(value)
    return _choice(value, OPTIMIZERS)


def _written_optimizer(choice: Choice) -> dict[str, object]:
    return rule_table(choice) if choice.kind == TYPED else _written(choice, OPTIMIZERS)


def _written(choice: Choice, catalogue: Mapping[str, Method]) -> dict[str, object]:
    keys = catalogue[choice.kind].keys
    values = choice.values
    return {"kind": choice.kind} | {k.name: values[k.name] for k in keys if k.required or values[k.name] != k.default}


def fresh(method: Method) -> Choice:
    return checked_rule({}) if method is OPTIMIZERS[TYPED] else Choice(method.kind, method.defaults)


ScheduleChoice = Annotated[
    Choice,
    PlainValidator(partial(_choice, catalogue=SCHEDULES)),
    PlainSerializer(lambda choice: _written(choice, SCHEDULES)),
]
OptimizerChoice = Annotated[Choice, PlainValidator(_optimizer), PlainSerializer(_written_optimizer)]
