"""What `stepmark export` writes: grades and questions for an LMS, and practice for students."""
