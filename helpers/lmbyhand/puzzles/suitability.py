"""Data that would make a poor puzzle are thrown away, and others drawn."""


class Unsuitable(Exception):
    pass


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable
