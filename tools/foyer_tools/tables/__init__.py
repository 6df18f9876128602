"""Reads tables as people save them: CSV, xlsx and ods. It knows nothing of what their cells mean."""
