"""Reading the handwriting in the boxes of a straightened page. Nothing here sees the key."""
