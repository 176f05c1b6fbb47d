"""The jobs that draw on several areas. Each is all that one command does."""
