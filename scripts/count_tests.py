"""Prints the closing line of scripts/test, from ctest's JUnit file."""

import re
import sys
from xml.etree import ElementTree


def closing_line(path: str) -> str:
    tests = ElementTree.parse(path).findall("testcase")
    skipped = [test for test in tests if test.find("skipped") is not None]
    want_data = sum("EDGEWISE_DATA" in test.findtext("system-out", "") for test in skipped)
    # A whole file of pytest's is one test here, and says itself what it has skipped.
    said = "".join(test.findtext("system-out", "") for test in tests)
    in_python = sum(map(int, re.findall(r"SKIPPED \[(\d+)\].*EDGEWISE_DATA", said)))
    return (
        f"{len(tests) - len(skipped)} tests passed. {want_data + in_python} skipped for want of "
        f"data (see EDGEWISE_DATA), and {len(skipped) - want_data} for want of a GPU or of root."
    )


if __name__ == "__main__":
    print(closing_line(sys.argv[1]))
