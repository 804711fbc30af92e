"""Runs: kept in the database, mirrored in memory, and trained by worker processes.

Every change is written first, and only then shown. A worker holds nothing that can't be rebuilt from a
checkpoint and a replay, so a crash, a restart, a sleep and a full disk are all mended in the same way.
"""
