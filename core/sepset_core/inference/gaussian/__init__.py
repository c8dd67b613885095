"""Exact inference with continuous variables.

Once its discrete parents are known, a continuous variable's table is a linear equation with Gaussian noise. Evidence
turns some unknowns into numbers, and eliminating the rest leaves each one as a regression on those eliminated later:
the posterior, from which means, variances and samples follow in one pass back. A discrete parent of a continuous
variable is a *switch*. Where switches are not observed, the posterior is a mixture over their configurations.

    observations   the evidence of many cases, as one matrix
    system         the equations that a question needs, their fronts, and solving them for many cases
    mixture        configurations of the switches, each weighed by its density and by the junction tree
    marginal, sampling, information, most_probable   the questions
"""
