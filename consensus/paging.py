"""A sheet's pages, and how far each has got."""

from dataclasses import dataclass, field

from consensus.definition import Section
from consensus.frame import Field, Frame
from consensus.instrument import Problem
from consensus.values import Part


@dataclass
class Page:
    evaluation: int
    sections: list[Section]
    fields: list[Field] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def main(self) -> Section:
        """The section that names the page. A table does so only if there is nothing else."""
        return next((section for section in self.sections if not section.repeats), self.sections[0])

    @property
    def key(self) -> str:
        return self.main.key

    @property
    def title(self) -> str:
        return self.main.title

    @property
    def query(self) -> str:
        return f"?e={self.evaluation}&p={self.key}"

    @property
    def missing(self) -> list[Field]:
        return [each for each in self.fields if each.is_missing]

    @property
    def empty_tables(self) -> list[Section]:
        filled = {each.row.section for each in self.fields}
        return [section for section in self.sections if section.repeats and section.key not in filled]

    @property
    def done(self) -> int:
        return sum(each.answered and not each.item.optional for each in self.fields)

    @property
    def total(self) -> int:
        return self.done + len(self.missing)

    @property
    def status(self) -> str:
        return "flagged" if self.problems else "done" if self.total == self.done > 0 else "open"


def pages_of(frame: Frame, evaluation: int, part: Part) -> list[Page]:
    pages: list[Page] = []
    page_of = {}
    for section in frame.sections(evaluation):
        earlier = frame.form.sections[frame.form.sections.index(section) - 1]
        if section.joined and earlier.key in page_of:
            pages[-1].sections.append(section)
        else:
            pages.append(Page(evaluation, [section]))
        page_of[section.key] = pages[-1]
    for each in frame.fields(evaluation, part):
        page_of[each.row.section].fields.append(each)
    for problem in frame.problems(evaluation, part):
        page_of.get(problem.row.section, pages[0]).problems.append(problem)
    return pages
