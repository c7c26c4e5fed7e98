"""The key to one answer, as plain data. Issued exams store it, so what its fields mean must never change."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

# The output metadata under which an exam paper records an answer.
ANSWER = "lmbyhand_answer"

# A letter, or the lowest and highest numbers that count.
Target = str | tuple[float, float]


class Verdict(NamedTuple):
    outcome: str
    mistake: str | None
    message: str


@dataclass(frozen=True)
class KnownMistake:
    name: str
    target: Target
    message: str


@dataclass(frozen=True)
class Key:
    target: Target
    mistakes: tuple[KnownMistake, ...]

    def judge(self, answer: object) -> Verdict:
        if answer is None:
            return Verdict("not_attempted", None, "No answer of the right form was given.")
        if _hits(answer, self.target):
            return Verdict("correct", None, "Correct.")
        for mistake in self.mistakes:
            if _hits(answer, mistake.target):
                return Verdict("wrong", mistake.name, mistake.message)
        if not isinstance(self.target, str):
            low, high = self.target
            if _hits(answer, (2 * low - high, 2 * high - low)):
                return Verdict(
                    "wrong", None, "Close, but further off than rounding explains. Keep more digits."
                )
        return Verdict("wrong", None, "That is not what the printed numbers give.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Key":
        return cls(stored["target"], tuple(KnownMistake(**mistake) for mistake in stored["mistakes"]))


def _hits(answer: object, target: Target) -> bool:
    if isinstance(target, str):
        return answer == target
    return isinstance(answer, int | float) and target[0] <= answer <= target[1]
