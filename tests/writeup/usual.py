"""The exports of a review that has not chosen its forms."""

from writeup import catalogue

EXPORTS = {name: each for name, each in catalogue.EXPORTS.items() if each.suits(["charms", "probast"])}
