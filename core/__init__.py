"""Dropout and the small network around it, in NumPy alone. Start reading at dropout.py."""
