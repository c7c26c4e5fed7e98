"""R's lm, in Python. Start at fit.lm; data flows through the modules in this order:

call                                  lm's arguments, checked
parsing, expressions, terms           the formula's text -> its variables and terms
variables, evaluation, functions,
learned, frame                        the table -> those variables, on the complete rows
contrasts, design                     -> the design matrix X
least_squares, inference              -> coefficients, standard errors, tests, diagnostics
fit, summary, variance                the objects that lm and anova return
formatting, printout                  numbers -> R's printout
smoothing, plots                      the diagnostic panels
"""

from lmbyhand.reference.fit import Fit, lm
from lmbyhand.reference.smoothing import lowess
from lmbyhand.reference.summary import Summary
from lmbyhand.reference.variance import AnovaTable, anova

__all__ = ["AnovaTable", "Fit", "Summary", "anova", "lm", "lowess"]
