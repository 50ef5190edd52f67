"""Print the titles of a repository's closed pull requests."""

import json
import os
import sys
from urllib.request import Request, urlopen

request = Request(
    f"https://api.github.com/repos/{sys.argv[1]}/pulls?state=closed",
    headers={"Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}"},
)
for pull in json.load(urlopen(request)):
    print(pull["title"])
