"""Prints what each of a set of related tables became."""

from collections.abc import Iterator, Mapping
from typing import Any

from kgplatform.cli.output import say


def print_mapping(name: str, mapping: Mapping[str, Any]) -> None:
    say(f"The mapping of {name} (--save-mapping writes it to a file that you can edit):", bold=True)
    tables = mapping.get("tables", {})
    for table in tables:
        for line in _lines(table, tables):
            say(f"  {line}")
    say()


def _lines(name: str, tables: Mapping[str, Any]) -> Iterator[str]:
    table = tables[name]
    links = table.get("links", [])
    if table.get("skip"):
        yield f"{name}: left out"
        return
    if "edge" in table:
        start, end = (tables[link["to"]]["label"] for link in links)
        ends = " and ".join(_columns(link) for link in links)
        yield f"{name}: (:{start})-[:{table['edge']}]->(:{end}), by {ends}"
    else:
        facts = [f"(:{table['label']})"]
        if "key" in table:
            facts.append(f"key {' + '.join(table['key'])}" if table["key"] else "no key")
        facts += [f"named by {' + '.join(table['name'])}"] if table.get("name") else []
        yield f"{name}: {', '.join(facts)}"
        for link in links:
            yield f"    -[:{link['type']}]->(:{tables[link['to']]['label']}), by {_columns(link)}"
    if renames := table.get("rename"):
        yield f"    stores {', '.join(f'{old} as {new}' for old, new in renames.items())}"
    if left_out := table.get("leave_out"):
        yield f"    leaves out {', '.join(left_out)}"


def _columns(link: Mapping[str, Any]) -> str:
    return " + ".join(link["columns"]) + (" (inferred)" if link.get("inferred") else "")
