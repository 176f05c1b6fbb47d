"""The web pages. A server keeps nothing but caches: all that it knows is in the store."""
