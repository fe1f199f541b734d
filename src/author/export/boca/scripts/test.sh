#!/bin/bash
# BOCA runs this in tests/ when it first loads the package, and judges no run if it fails.
# It finds out whether this machine has safeexec and can build the checkers.
mkdir trial && cd trial && bash ../../compile/c
