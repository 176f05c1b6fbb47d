"""Reading what learning management systems and online forms write."""
