"""Personal exams: `issuing` writes the papers and their keys, and `marking` is all that grading needs."""
