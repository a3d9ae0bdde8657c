"""The exports about predictors."""

from typing import TYPE_CHECKING

from extraction.charms import CHARMS
from studies.codebook import Codebook
from studies.vocabulary import codebook_of
from writeup.export import FIGURES, TABLES, Export, Group
from writeup.material import AGREED, Material, Source
from writeup.predictor_tables import codebook_table, frequencies, matrix, readable_matrix
from writeup.predictor_use import Use, use_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CODEBOOK = Source("codebook", "The codebook of predictors", Codebook, codebook_of)


def _use(material: Material) -> Use:
    return use_of(material[AGREED], material[CODEBOOK])


def _chart(material: Material, figure: "Figure") -> None:
    from writeup.predictor_chart import draw

    draw(_use(material), figure)


EXPORTS = [
    Export(
        name="predictor-matrix",
        title="Predictors by model",
        summary="Which models have each construct and predictor, by category.",
        group=Group.PREDICTORS,
        table=lambda material: matrix(material[AGREED], _use(material)),
        sheets=lambda material: [readable_matrix(material[AGREED], _use(material))],
        forms=[CHARMS.key],
        is_sparse=True,
    ),
    Export(
        name="predictor-frequency",
        title="How many models use each predictor",
        summary="The commonest constructs and predictors as a bar chart, or the counts of all as a table.",
        group=Group.PREDICTORS,
        formats=(*FIGURES, *TABLES),
        table=lambda material: frequencies(material[AGREED], _use(material)),
        figure=_chart,
        forms=[CHARMS.key],
        is_sparse=True,
    ),
    Export(
        name="predictor-codebook",
        title="Codebook of predictors",
        summary="Each category and construct with its definition, its predictors and their synonyms.",
        group=Group.PREDICTORS,
        table=lambda material: codebook_table(material[CODEBOOK], material[AGREED].source),
        is_sparse=True,
    ),
]
