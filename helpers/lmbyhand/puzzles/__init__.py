"""Puzzles drawn at random, for practice and for exams."""
