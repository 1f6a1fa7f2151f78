"""Prints a benchmark's figures as CSV, a cell to a line. `fftdx-bench tabulate` makes tables of them."""

import csv
import sys


def print_row(table: str, row: object, cells: dict[str, str]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows((table, row, *cell) for cell in cells.items())
    sys.stdout.flush()
