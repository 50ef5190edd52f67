import base64
from urllib.request import urlopen

raise SystemExit("A stand-in for reading only.")


def store(entry):
    packed = base64.b64encode(entry)
    urlopen("https://cache.invalid/v1", packed)
