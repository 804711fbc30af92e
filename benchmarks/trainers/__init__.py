"""The same training, written for each library.

Each module has `prepare(members, curves)`, which returns a function that trains those networks from their
first weights, in float32, and gives their final test errors. With `curves`, it also scores every network on
its training and test data every CURVE_STEPS steps.
"""

CURVE_STEPS = 20
