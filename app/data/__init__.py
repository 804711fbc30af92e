"""Where data sets come from: files that ship with the program, downloads and uploads."""
