"""One fit over many files, on a local Dask cluster. It needs `pip install ".[dask]"`.

    python examples/many_files.py FILE...

Each worker sums one file. The sums are exact, so adding them gives the very model that one
process would fit to all the rows, whichever worker finishes first. The files need the same
columns, and the same levels in any text column.
"""

import sys

from dask.distributed import Client, LocalCluster

from purereg import LinearRegression, Moments, read_table


def sums_of(path):
    table = read_table(path)
    return Moments().update(table.X, table.y)


def fit_files(paths):
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        return LinearRegression().fit_moments(sum(client.gather(client.map(sums_of, paths))))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    model = fit_files(sys.argv[1:])
    print(model.summary())
    print("\nIn full:", [model.intercept_, *model.coef_])
