"""A review's predictors with their synonyms, constructs and categories. Snapshots store these types."""

from collections import defaultdict
from typing import NamedTuple

from studies.names import fold


class Synonym(NamedTuple):
    id: int
    name: str
    is_direct: bool  # Otherwise it came along with another synonym, and leaves with that one.


class Entry(NamedTuple):
    id: int
    name: str
    synonyms: tuple[Synonym, ...] = ()
    construct: str = ""
    category: str = ""  # Its construct's, if it is in one.

    @property
    def names(self) -> list[str]:
        return [self.name, *(each.name for each in self.synonyms)]

    def matches(self, query: str) -> bool:
        """Each word is somewhere in its names, construct or category."""
        text = "\n".join(map(fold, [*self.names, self.construct, self.category]))
        return all(fold(word) in text for word in query.split())


class Definition(NamedTuple):
    id: int
    name: str
    text: str = ""
    category: str = ""  # Of a construct.


class Listed(NamedTuple):
    kind: str
    definition: Definition
    predictors: list[Entry]  # Of a category, only those in no construct.


class Codebook(NamedTuple):
    predictors: list[Entry]
    constructs: list[Definition]
    categories: list[Definition]

    def by_key(self) -> dict[str, Entry]:
        """The predictor that each folded name stands for."""
        return {fold(name): entry for entry in self.predictors for name in entry.names}

    def outline(self) -> list[Listed]:
        """Each category, followed by its constructs. Whatever has no category comes last."""
        members: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in self.predictors:
            members[entry.category, entry.construct].append(entry)
        found = []
        for category in [*self.categories, Definition(0, "")]:
            inside = [each for each in self.constructs if each.category == category.name]
            if category.name or inside or members["", ""]:
                found.append(Listed("category", category, members[category.name, ""]))
            found += [Listed("construct", each, members[category.name, each.name]) for each in inside]
        return found
