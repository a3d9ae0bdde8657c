"""2×2 tables from a study's participant-level file, of which only the counts are kept."""
