"""Redraws the manual's plots. Run it from the project's root: python -m docs.draw"""

from purereg import ForwardStagewise, lasso_path, plots, read_table


def drawings():
    wave, abalone = read_table("data/synthetic_wave.csv"), read_table("data/abalone.csv")
    stagewise = ForwardStagewise().fit(abalone.X, abalone.y)
    lasso = lasso_path(abalone.X, abalone.y)
    return {
        "docs/images/local.svg": plots.local(wave.X, wave.y, [1, 0.015]),
        "docs/images/paths.svg": plots.side_by_side(plots.path(stagewise), plots.path(lasso)),
    }


if __name__ == "__main__":
    for path, svg in drawings().items():
        svg.save(path)
