"""Starts a project's script from its source, as the installed command would. release.json, beside it, says which."""
import json
import os
import re
import sys
from functools import reduce
from importlib import import_module, metadata

here = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(here, "release.json"), encoding="utf-8") as file:
    release = json.load(file)


def requirement_parser():
    for name in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            return import_module(name).Requirement
        except ImportError:
            continue
    return None


def is_met(text, parse):
    """Without a parser, only the name of an unconditional requirement is checked."""
    try:
        if parse is None:
            return ";" in text or bool(metadata.version(re.match(r"[\w.-]*", text.strip()).group()))
        wanted = parse(text)
        if wanted.marker and not wanted.marker.evaluate():
            return True
        return wanted.specifier.contains(metadata.version(wanted.name), prereleases=True)
    except (metadata.PackageNotFoundError, ValueError):
        return False


sys.path.insert(0, os.path.normpath(os.path.join(here, release["source"])))
sys.argv[0] = release["name"]
module, _, function = release["entry"].partition(":")
try:
    sys.exit(reduce(getattr, function.split("."), import_module(module))())
except Exception:
    parser = requirement_parser()
    unmet = [text for text in release["requirements"] if not is_met(text, parser)]
    if unmet:
        print("crosslab: this Python lacks " + ", ".join(unmet), file=sys.stderr)
    raise
