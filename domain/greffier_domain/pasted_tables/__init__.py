"""Reading a random table as people paste it from a book, a spreadsheet or a forum. `docs/random-tables.md` says how."""

from greffier_domain.pasted_tables.reading import PastedTable, Row, TableText, read_table, reworded

__all__ = ["PastedTable", "Row", "TableText", "read_table", "reworded"]
