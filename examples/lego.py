"""What does a used LEGO set sell for? The study from Machine Learning in Action, chapter 8.

python examples/lego.py FOLDER    the book's saved auction pages, lego8288.html and so on
python examples/lego.py           small made-up pages
"""

import re
import sys
from html.parser import HTMLParser
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))  # runs from a clone, uninstalled

from purereg import LinearRegression, Ridge, RidgeCV, ShuffleSplit

# number: year, pieces, original price
SETS = {
    8288: (2006, 800, 49.99),
    10030: (2002, 3096, 269.99),
    10179: (2007, 5195, 499.99),
    10181: (2007, 3428, 199.99),
    10189: (2008, 5922, 299.99),
    10196: (2009, 3263, 249.99),
}


class Listings(HTMLParser):
    """Collects each <table r="N">: the text of its links and cells, and which cells hold a span."""

    def __init__(self):
        super().__init__()
        self.found, self.current, self.in_link = [], None, False

    def handle_starttag(self, tag, attributes):
        if tag == "table" and "r" in dict(attributes):
            self.current = {"links": [], "cells": [], "spans": set()}
            self.found.append(self.current)
        elif self.current and tag == "a":
            self.current["links"].append("")
            self.in_link = True
        elif self.current and tag == "td":
            self.current["cells"].append("")
        elif self.current and tag == "span":
            self.current["spans"].add(len(self.current["cells"]))

    def handle_endtag(self, tag):
        self.in_link = self.in_link and tag != "a"
        if tag == "table":
            self.current = None

    def handle_data(self, text):
        if self.current and self.current["cells"]:
            self.current["cells"][-1] += text
            if self.in_link:
                self.current["links"][-1] += text


def sales(pages):
    """The features by name, and the prices, of the complete sets that sold."""
    X, y = {"year": [], "pieces": [], "new": [], "original_price": []}, []
    for number, page in pages.items():
        year, pieces, original = SETS[number]
        parser = Listings()
        parser.feed(page)
        for listing in parser.found:
            if 4 not in listing["spans"]:  # no "Sold" in the fourth cell
                continue
            price = float(re.search(r"\$([\d,.]+)", listing["cells"][4])[1].replace(",", ""))
            title = listing["links"][1].lower()
            if price > original / 2:  # cheaper ones are taken to be incomplete
                row = (year, pieces, int("new" in title or "nisb" in title), original)
                for column, value in zip(X.values(), row):
                    column.append(value)
                y.append(price)
    return X, y


def saved_pages(folder):
    return {n: Path(folder, f"lego{n}.html").read_text(encoding="utf-8") for n in SETS}


def made_up_pages():
    """Pages in the same layout. Every listing and price in them is invented."""
    pages = {}
    for number, (year, _, original) in SETS.items():
        pages[number] = ""
        for i, markup in enumerate((1.9, 1.4, 0.3, 2.2, 1.6, 1.5)):
            price = original * markup + 12 * (2010 - year) * (markup > 1) + number * i % 17
            pages[number] += (
                f'<table r="{i + 1}"><tr><td><a></a></td>'
                f"<td><a>Set {number}, {'new' if markup > 1.8 else 'used'}</a></td><td></td>"
                f"<td>{'<span>Sold</span>' * (i < 5)}</td>"
                f"<td>${price:,.2f}Free shipping</td></tr></table>"
            )
    return pages


def main(folder=None):
    if not folder:
        print("These pages are MADE UP. Pass the folder of the book's pages for the real study.\n")
    try:
        X, y = sales(saved_pages(folder) if folder else made_up_pages())
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}. Pass the folder that holds the six pages.")
    print(f"{len(y)} sales, {sum(X['new'])} of them new, totalling {sum(y):,.2f}\n")
    print(LinearRegression().fit(X, y).summary(), end="\n\n")
    print(Ridge(alpha=0.5).fit(X, y).summary(), end="\n\n")
    summary = RidgeCV(cv=ShuffleSplit(10, 0.1)).fit(X, y).summary()
    print(summary, end="\n\n")
    print("Features by standardised effect:", ", ".join(name for name, _ in summary.ranking))


if __name__ == "__main__":
    main(*sys.argv[1:2])
