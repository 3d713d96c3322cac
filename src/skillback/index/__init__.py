"""The SQLite index: facts learned from transcripts, kept after the transcripts are gone."""
