"""How much one file may hold."""

MAX_FILE_BYTES = 500_000_000
MAX_RECORDS = 250_000
MAX_FIELD_LENGTH = 100_000  # Characters. A longer field is cut, and reported.
MAX_UNPACKED_BYTES = 500_000_000  # Of an Excel workbook.
MAX_COLUMNS = 16_384  # As in Excel.
MAX_CELLS = 20_000_000  # In the rectangle from A1 to a sheet's furthest value, since empty cells take memory too.
