"""The note on each table, from which another reviewer with the same file can get the same counts."""

from synthesis.participants.counting import Choices, Count

OPENING = "Counted from the participant file"


def note_for(name: str, checksum: str, choices: Choices, found: Count) -> str:
    direction = "low" if choices.low_is_positive else "high"
    flow = found.flow
    rows = [("Read", flow.read), *flow.left_out, ("Counted", flow.counted)] if flow else []
    parts = {
        "Score": [f"{choices.score}, {direction} scores positive"],
        "Diagnosis": [choices.diagnosis],
        "Values": [f"{each.column} {each.value}: {each.options[each.answer].lower()}" for each in found.questions],
        "Missing codes": [choices.missing or "none"],
        "Subgroups": [each.rule + f" as {each.label}" * (each.label != each.rule) for each in found.groups],
        "Rows": [f"{what[0].lower()}{what[1:]}: {people}" for what, people in rows],
    }
    said = " ".join(f"{title}: {'; '.join(lines)}." for title, lines in parts.items() if lines)
    return f"{OPENING} “{name}” (SHA-256 {checksum}). {said}"
