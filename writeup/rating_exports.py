"""What each appraisal tool's exports are called. PROBAST has the general names, and each other tool has its own."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from probast.tools import TOOLS, USUAL, Tool
from writeup.export import Export


def _own_name(tool: Tool, general: str) -> str:
    prefix = tool.key.replace("_", "-")
    return general.replace("risk-of-bias", prefix) if general.startswith("risk-of-bias") else f"{prefix}-{general}"


def name_for(tool: Tool, general: str) -> str:
    return general if tool is USUAL else _own_name(tool, general)


def for_each_tool(describe: Callable[[Tool], Iterable[Export]]) -> list[Export]:
    """`describe` gives a tool's exports under their general names and titles."""
    return [
        replace(
            each,
            name=name_for(tool, each.name),
            title=each.title if tool is USUAL else f"{tool.form.title}: {each.title}",
            forms=[tool.key],
        )
        for tool in TOOLS.values()
        for each in describe(tool)
    ]


def probast_names(exports: Mapping[str, Export]) -> dict[str, Export]:
    """Names that mean PROBAST's exports in any review."""
    general = (each for each in exports.values() if list(each.forms) == [USUAL.key])
    return {_own_name(USUAL, each.name): each for each in general}


def export_meant(name: str, exports: Mapping[str, Export], forms: Collection[str]) -> Export:
    """In a review with just one tool, a general name means that tool's export."""
    tools = [tool for key, tool in TOOLS.items() if key in forms]
    return exports.get(name_for(tools[0], name), exports[name]) if len(tools) == 1 else exports[name]
