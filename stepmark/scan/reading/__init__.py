"""What is written in the boxes of a straightened page. It never sees the key."""
