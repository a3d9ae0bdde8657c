"""The colours of a printed table."""

TONES = {"low": "#a8e0cd", "unclear": "#fbf3b0", "high": "#f2a477"}  # As in static/concord/site.css.
HEADER, HEADING, RULE = "#e2e4ec", "#f1f2f7", "#c5c9d6"
