"""Which database made a file, from the names and links in its records."""

import re

# Ovid names its database only by a code in each record's link.
_SIGNS = {
    "Cochrane CENTRAL": r"cochranelibrary\.com/central|&D=cctr|Cochrane Central Register",
    "MEDLINE (Ovid)": r"ovid\S*&D=(?:med|prem|mes)|Ovid MEDLINE",
    "Embase (Ovid)": r"ovid\S*&D=(?:em|oem)",
    "PsycINFO": r"&D=psy|db=psyh|PsycINFO",
    "CINAHL": r"db=(?:cin20|ccm|rzh|c8h|cul)\b|CINAHL",
    "Embase": r"\bembase\b",
    "Scopus": r"\bscopus\b",
    "Web of Science": r"\b(?:WOS|ISI):\w|Web of Science",
    "ERIC": r"\bERIC\b",
    "IEEE Xplore": r"ieeexplore",
    "ClinicalTrials.gov": r"clinicaltrials\.gov",
    "AIS eLibrary": r"aisel\.aisnet",
    "PubMed": r"pubmed|\bNLM\b",
    "ProQuest": r"proquest",
    "EBSCOhost": r"ebsco",
}
_PATTERNS = {name: re.compile(sign, re.I) for name, sign in _SIGNS.items()}
_SAMPLE = 50


class Clues:
    """Looks at a file's first records. A reference manager's file can mix databases, and then names none."""

    def __init__(self) -> None:
        self._names: list[str] = []

    def add(self, *texts: str) -> None:
        if len(self._names) < _SAMPLE:
            text = " ".join(text[:500] for text in texts)
            self._names.append(next((name for name, sign in _PATTERNS.items() if sign.search(text)), ""))

    @property
    def source(self) -> str:
        return self._names[0] if len(set(self._names)) == 1 else ""
