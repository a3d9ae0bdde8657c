"""Small spreadsheets, and what they are read as."""

import io

import openpyxl

from consensus.instrument import INSTRUMENTS
from consensus.values import plain
from intake.reading.applying import apply
from intake.reading.book import read_book
from intake.reading.proposing import propose

FORMS = {each.form.key: each.form for each in sorted(INSTRUMENTS.values(), key=lambda each: not each.is_usual)}


def csv(text, name="ratings.csv"):
    return read_book(name, "\n".join(line.strip() for line in text.strip().splitlines()).encode())


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.strip().splitlines():
            sheet.append([cell or None for cell in line.strip().split(",")])
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(file := io.BytesIO())
    return read_book("review.xlsx", file.getvalue())


def read(book):
    return apply(book, propose(book, FORMS), FORMS)


def answers(parcel, form="probast"):
    """By study, kind and model."""
    return {
        (study.label, each.kind[:3], each.model): {
            key: value.text for key, value in plain(each.forms.get(form, {})).items() if value.given
        }
        for study in parcel.studies
        for each in study.evaluations
    }


def only(parcel, form):
    return parcel.studies[0].evaluations[0].forms[form]
