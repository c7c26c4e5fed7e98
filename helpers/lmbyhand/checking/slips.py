"""Slips that any exercise can have, diagnosed once for all of them from the answer and its code."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lmbyhand.checking import inspecting
from lmbyhand.checking.comparing import Array, as_array, is_numeric, same
from lmbyhand.checking.describing import shape_in_words


class Slip(NamedTuple):
    name: str
    message: str


CARET = Slip(
    "caret_for_power",
    "In Python `^` is not a power: it works on the bits of whole numbers. "
    "A power is `**`, and the inverse of a matrix is `np.linalg.inv`.",
)

# What the learner returned, as a function of what they should have.
_NEAR_MISSES: dict[Slip, Callable[[Array], Array]] = {
    Slip("transposed", "The numbers are right, but rows and columns are swapped."): np.transpose,
    Slip(
        "wrong_sign", "The size is right and the sign is not. Is a subtraction the wrong way round?"
    ): np.negative,
    Slip("signs_lost", "The sizes are right, but the negative signs have been lost."): np.abs,
    Slip("reversed", "The numbers are right, but in reverse order."): np.flip,
    Slip("sorted", "The numbers are right, but you sorted them. Keep them in their order."): (
        lambda right: np.sort(np.atleast_1d(right))
    ),
    Slip("squared", "That is the square of what was asked for."): np.square,
    Slip("square_root", "That is the square root of what was asked for."): np.sqrt,
    Slip("upside_down", "That is one over the answer. Is a fraction upside down?"): np.reciprocal,
    Slip("complement", "That is one minus what was asked for."): lambda right: 1 - right,
    Slip("percentage", "That is 100 times too large. Is it a percentage?"): lambda right: 100 * right,
    Slip("doubled", "That is exactly twice what was asked for."): lambda right: 2 * right,
    Slip("halved", "That is exactly half of what was asked for."): lambda right: right / 2,
    Slip("whole_numbers", "The decimals have been cut off. `//` and `int` do that; `/` does not."): np.floor,
}


def in_code(function: Any) -> Slip | None:
    """Signs in the code itself. They prove nothing alone, so ask only about a wrong answer."""
    if inspecting.uses_caret(function):
        return CARET
    if names := inspecting.notebook_data_read(function):
        return Slip(
            "reads_the_notebook",
            f"Your function takes `{names[0]}` from elsewhere in the notebook. The check tries it on other "
            "data, so work everything out from the function's own arguments.",
        )
    return None


def in_arguments(function: Any, results: Sequence[Any]) -> Slip | None:
    is_missing = same(results[0], np.full(as_array(results[0]).shape, np.nan))
    if len(results) > 1 and not is_missing and all(same(result, results[0]) for result in results[1:]):
        return Slip(
            "same_answer_every_time",
            "Your function returns the same thing whatever it is given. "
            "Compute the answer from its arguments.",
        )
    if names := inspecting.unused_parameters(function):
        return Slip(
            "unused_argument", f"Your function never uses `{names[0]}`, and the answer depends on it."
        )
    return None


def in_numbers(results: Sequence[Any], expected: Sequence[Any], atol: float = 0.0) -> Slip | None:
    """A simple relation to the right answer that holds in every case."""
    pairs = [(as_array(given), as_array(right)) for given, right in zip(results, expected, strict=True)]
    if not all(is_numeric(given) and is_numeric(right) for given, right in pairs):
        return None
    with np.errstate(all="ignore"):
        for slip, change in _NEAR_MISSES.items():
            if all(same(given, change(right), atol) for given, right in pairs):
                return slip
    for digits in range(8):
        if all(same(given, right.round(digits)) for given, right in pairs):
            return Slip("rounded", "That is the answer, but rounded too far. Keep more of its digits.")
    return None


def in_form(result: Any, expected: Any) -> Slip | None:
    """The answer is not even the right kind of thing."""
    given, right = as_array(result), as_array(expected)
    if isinstance(expected, set | frozenset):
        return None
    if isinstance(result, set):
        return Slip("set_has_no_order", "Curly brackets make a set, which has no order. Use square ones.")
    if isinstance(result, tuple) and any(same(part, expected) for part in result):
        return Slip("extra_values", "The answer is there, in a tuple with other things. Give it alone.")
    if right.ndim == 0 and isinstance(result, tuple) and [type(part) for part in result] == [int, int]:
        return Slip(
            "comma_in_number",
            "A comma makes two numbers. Write decimals with a point, and thousands with nothing.",
        )
    if is_numeric(right) and not is_numeric(given):
        if any(map(callable, given.flat)):
            return Slip(
                "not_called", "I got a function or method in place of its result. Add `()` to call it."
            )
        wanted = f"I expected {shape_in_words(expected)}, but got {shape_in_words(result)}."
        advice = " Leave off the quotes, and any words or units." if isinstance(result, str) else ""
        return Slip("not_numbers", wanted + advice)
    if given.shape != right.shape:
        name, advice = _about_shape(given, right)
        return Slip(
            name, f"I expected {shape_in_words(expected)}, but got {shape_in_words(result)}. {advice}".strip()
        )
    if is_numeric(right) and np.isfinite(right).all() and not np.isfinite(given).all():
        return Slip(
            "not_finite",
            "Your answer holds nan or inf. Look for a missing value, a division by zero, "
            "or the square root of a negative number.",
        )
    return None


def _about_shape(given: Array, right: Array) -> tuple[str, str]:
    if right.ndim == 1 and given.shape == right.shape * 2:
        if same(given.diagonal(), right):
            return "whole_matrix", "The answer is on its diagonal."
        return "broadcast", (
            "A column combined with a flat vector makes every pair of entries, and so does `*` "
            "where `@` was meant. Print the `.shape` of each piece."
        )
    if given.ndim > right.ndim and any(same(part, right) for part in [*given[:100], *given.T[:100]]):
        return "not_picked_out", "The answer is one part of that. Pick it out."
    if given.ndim > right.ndim:
        return "not_summed", "Is a sum missing? `*` multiplies entry by entry; `@` also adds the products up."
    if given.ndim < right.ndim:
        return "collapsed", "A sum, a mean or `@` may have merged entries that should stay apart."
    return "wrong_shape", ""
