"""The analyses as the API gives them: each module has an answer's schema and the function that fills it.

Functions that take a trainer run in a worker process.
"""
