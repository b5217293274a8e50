"""Renderings of one result: terminal, page and JUnit XML."""
