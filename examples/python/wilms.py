"""Calls plateau through ctypes: python3 wilms.py libplateau.so.0 nwtco.csv"""

import sys
from contextlib import ExitStack
from ctypes import CDLL, byref, c_char_p, c_double, c_int64, c_void_p


class Plateau(ExitStack):
    """The library, and the handles to free when the with block ends."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.library = CDLL(path)
        self.library.plateau_last_error.restype = c_char_p

    def call(self, function: str, *arguments: object) -> None:
        encoded = [a.encode() if isinstance(a, str) else a for a in arguments]
        if self.library[f"plateau_{function}"](*encoded) != 0:
            raise RuntimeError(self.library.plateau_last_error().decode())

    def make(self, kind: str, function: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        self.call(function, *arguments, byref(handle))
        self.callback(self.library[f"plateau_{kind}_free"], handle)
        return handle

    def options(self, **settings: str) -> c_void_p:
        options = self.make("options", "options_create")
        for name, value in settings.items():
            self.call("options_set", options, name, value)
        return options

    def table(self, **columns: list[float]) -> c_void_p:
        table = self.make("table", "table_create")
        for name, values in columns.items():
            array = (c_double * len(values))(*values)
            self.call("table_add_numbers", table, name, array, c_int64(len(values)))
        return table

    def numbers(self, table: c_void_p, name: str) -> list[float]:
        rows = c_int64()
        self.call("table_row_count", table, byref(rows))
        values = (c_double * rows.value)()
        self.call("table_get_numbers", table, name, values, rows)
        return list(values)


def main(library: str, csv: str) -> None:
    with Plateau(library) as plateau:
        data = plateau.make("table", "table_read_csv", csv, None)
        fitting = plateau.options(
            time="edrel",
            event="rel",
            incidence="factor(histol) + factor(stage) + I(age / 12)",
            latency="factor(histol) + I(age / 12)",
        )
        model = plateau.make("model", "fit", data, fitting)
        children = plateau.table(histol=[1, 1, 2], stage=[1, 4, 4], age=[24, 60, 60])
        five_years = plateau.options(times="1826")
        predictions = plateau.make("table", "predict", model, children, five_years)
        for child, survival in enumerate(plateau.numbers(predictions, "estimate"), 1):
            print(f"child {child}: {survival:.12f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
