"""Writes statsmodels' answers for shells.csv. Run it in this folder."""


def main():
    # Imported here, since the tests collect this file where these packages may be absent.
    import numpy as np  # noqa: F401  (the formulas use it)
    import pandas as pd
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    shells = pd.read_csv("shells.csv")
    terms = 'rings ~ np.log(Q("whole weight")) * sex + I(length**2) + C(batch) + heavy'
    smf.ols(terms, shells).fit().params.to_csv("statsmodels_terms.csv")
    levels = smf.ols("rings ~ 0 + C(Q('age group')) * np.power(length, 2)", shells).fit()
    levels.summary2().tables[1].to_csv("statsmodels_levels.csv")
    gaps = smf.ols('rings ~ sex * size + Q("age group")', shells).fit()
    gaps.params.to_csv("statsmodels_gaps.csv")

    X = pd.get_dummies(shells[["sex", "length", "whole weight"]], drop_first=True, dtype=float)
    sm.OLS(shells.rings, sm.add_constant(X)).fit().params.to_csv("statsmodels_constant.csv")
    array = shells[["length", "whole weight"]].to_numpy()
    sm.OLS(shells.rings, sm.add_constant(array)).fit().params.to_csv("statsmodels_array.csv")


if __name__ == "__main__":
    main()
