"""Run the experiments of core/experiments, for the server and the command line, and present the results."""
