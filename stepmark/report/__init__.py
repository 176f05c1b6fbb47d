"""What goes back once a class is marked: the gradebook, the class report and feedback."""
