"""Runs the statements in argv[2], which read argv[1]. With argv[3], again, and prints the seconds of that without the imports."""
import sys
import time

statements = compile(sys.argv[2], 'peer', 'exec')
exec(statements, {'sys': sys})
if len(sys.argv) > 3:
    started = time.perf_counter()
    exec(statements, {'sys': sys})
    print('\n', time.perf_counter() - started)
