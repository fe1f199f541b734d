import os
import sys


def depth(n):
    return depth(n - 1) + 1 if n else 0


task, n = map(int, input().split())
if task == 1:
    sys.setrecursionlimit(2 * n)
    assert depth(n) == n
else:
    live = [None] * (n * 64)
    for i in range(400 * 64):
        live[i % len(live)] = [i] * 2048
if "ONLINE_JUDGE" in os.environ:
    print("ok")
