"""The reference's source is a list of names, which JupyterLab can show. The build describes them.

An item is "- `banditlib.UCB1`", and may go on ", with its members" or ", with `start`, `choose`".
"""

import inspect
import pydoc
import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

ITEM = re.compile(r"(?m)^- `(?P<name>banditlib[\w.]+)(?P<call>\(\))?`(?P<members>, with .*)?$")
UNBUILT = (
    "> Only the built site describes each name below. "
    "In a notebook, ask for the description, as in `help(bl.simulate)`."
)


def directive(item: re.Match[str]) -> str:
    named = pydoc.locate(item["name"])
    kind = (
        "module" if inspect.ismodule(named) else "class" if inspect.isclass(named) else "function"
    )
    lines = [f".. auto{kind}:: {item['name']}{item['call'] or ''}"]
    if item["members"]:
        lines.append("   :members: " + ", ".join(re.findall(r"`(\w+)`", item["members"])))
    return "\n".join(["```{eval-rst}", *lines, "```"])


def with_directives(page: str) -> str:
    return ITEM.sub(directive, page.replace(UNBUILT, ""))


def describe(app: Sphinx, page: str, source: list[str]) -> None:
    """Sphinx calls this for each page."""
    if page == "chapters/api":
        source[0] = with_directives(source[0])


def as_imported(module: str) -> str:
    """What stands before a name from this module: "bl.", "bl.bounds." or, say, "limits."."""
    if module in ("banditlib", "banditlib.bounds"):
        return module.replace("banditlib", "bl") + "."
    only_returned = module.split(".")[1] in ("bandits", "comparing", "mdps")
    return "" if only_returned else module.rpartition(".")[2] + "."


def shorten_names(app: Sphinx, tree: nodes.document) -> None:
    """Write each name as a reader types it. Sphinx calls this for each page."""
    for prefix in tree.findall(addnodes.desc_addname):
        if prefix.astext().startswith("banditlib."):
            prefix[:] = [nodes.Text(as_imported(prefix.astext().rstrip(".")))]
