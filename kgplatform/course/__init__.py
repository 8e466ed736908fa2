"""A course in memory, a student's position in it, and its book. Plans and questions share it."""
