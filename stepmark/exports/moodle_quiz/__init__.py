"""Questions for a Moodle quiz, as cloze questions in Moodle XML."""
