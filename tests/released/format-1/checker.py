import sys

output, answer = (open(path).read().split() for path in sys.argv[2:])
sys.exit(output != answer)
