"""Fictional records, with copies spoiled in the ways that databases spoil them."""

from random import Random

from msgspec.structs import replace

from references.entry import Entry

_SYLLABLES = [consonant + vowel for consonant in "bcdfgklmnprstv" for vowel in "aeiou"]
_OPENINGS = ["", "", "", "Development and validation of a model for ", "A systematic review of ", "Effects of "]
_ENDINGS = ["", "", "", ": a randomised controlled trial", ": a prospective cohort study"]


def corpus(size: int, seed: int = 0) -> tuple[list[Entry], list[int]]:
    """The records, and a label for each one's work. Some works have a conference abstract of the same title."""
    random = Random(seed)
    words = ["".join(random.choices(_SYLLABLES, k=random.randint(2, 5))) for _ in range(5000)]
    records: list[tuple[Entry, int]] = []
    while len(records) < size:
        label = len(records)
        work = _work(random, words, label)
        records.append((work, label))
        records += [(_spoiled(random, work), label) for _ in range(random.choice([0, 0, 0, 0, 1, 2]))]
        if random.random() < 0.05:
            abstract = replace(work, issue="Suppl 1", pages=f"S{random.randint(2000, 2999)}", doi="")
            records.append((abstract, len(records)))
    del records[size:]
    random.shuffle(records)
    return [entry for entry, _ in records], [label for _, label in records]


def _work(random: Random, words: list[str], number: int) -> Entry:
    page, year = random.randint(2, 1900), random.randint(1995, 2024)
    names = random.choices(words, k=random.randint(1, 8))
    return Entry(
        title=random.choice(_OPENINGS) + " ".join(random.choices(words, k=9)) + random.choice(_ENDINGS),
        authors="; ".join(f"{name.title()}, {random.choice('ABCDE')}. J." for name in names),
        year=year,
        journal=f"Journal of {random.choice(words[:20]).title()} {random.choice(words[20:40]).title()}",
        volume=str(year - 1980),
        issue=str(page // 160 + 1),
        pages=f"{page}-{page + random.randint(3, 15)}",
        doi=f"10.5555/fictional.{number}",
        abstract=" ".join(random.choices(words, k=200)) + ".",
    )


def _spoiled(random: Random, work: Entry) -> Entry:
    slip = random.randrange(len(work.title))
    changes: list[dict[str, object]] = [
        {"title": work.title.upper()},
        {"title": f"[{work.title}]. [French]"},
        {"title": work.title[:slip] + work.title[slip + 1 :]},
        {"title": "<i>" + work.title.replace(" ", "</i> ", 1)},
        {"authors": work.authors.replace("; ", " and ")},
        {"authors": work.authors.replace("; ", "").replace(",", "")},
        {"authors": work.authors.partition(";")[0] + "; et al."},
        {"journal": " ".join(word[:4] for word in work.journal.split() if word != "of")},
        {"pages": work.pages.partition("-")[0]},
        {"year": (work.year or 0) - 1, "volume": "", "issue": "", "pages": "1-9"},
        {random.choice(["authors", "journal", "volume", "issue", "pages", "abstract"]): ""},
    ]
    for change in random.sample(changes, 3):
        work = replace(work, **change)
    return replace(work, doi=random.choice(["", work.doi.upper()]))
