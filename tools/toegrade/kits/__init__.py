"""Packages for other machines: the student kit, the Canvas archive and Gradescope."""
