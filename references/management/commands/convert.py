from references.management.file_command import FileCommand
from references.writers import to_csv, to_ris


class Command(FileCommand):
    help = "Reads database exports, and writes their records as one RIS or CSV file."
    writers = {".ris": to_ris, ".csv": to_csv}
