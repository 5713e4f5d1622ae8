"""What the product imports, against what pyproject.toml promises."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def imported_modules():
    for path in (*ROOT.glob("services/**/*.py"), *ROOT.glob("shared/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_library_that_is_imported_is_declared():
    """One that only comes along with another has no bounds, and may stop coming."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    packages = {module.partition(".")[0] for module in imported_modules()}
    libraries = packages - sys.stdlib_module_names - {"_typeshed", "castlist", "castlist_core"}
    providers = packages_distributions()
    assert not {
        name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(name, ())))
    }
