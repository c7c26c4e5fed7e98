"""The order of each factor's levels, which a CSV file can't hold. The first is the reference level."""

from pandas import CategoricalDtype

FACTORS = {
    "gender": CategoricalDtype(["male", "female"]),
    "race": CategoricalDtype(
        ["Mexican American", "Other Hispanic", "Non-Hispanic White", "Non-Hispanic Black", "other"]
    ),
    "smoke": CategoricalDtype(["never", "former", "current"], ordered=True),
    "educ": CategoricalDtype(["low", "high"]),
    "alc": CategoricalDtype(["<1", ">=1"]),
    "occup": CategoricalDtype(["working", "looking for work", "not working"]),
    "Species": CategoricalDtype(["setosa", "versicolor", "virginica"]),
}
